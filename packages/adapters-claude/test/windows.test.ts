import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applySetup } from "@escouade/engine/runtime";
import { expect, test } from "vitest";
import { putAll } from "../../../test/support/scratch.ts";
import { BIN, Home } from "../../engine/test/support/home.ts";

test("on Windows, the hooks are for PowerShell until Git Bash is installed, and can be taken out of both", async () => {
  const home = new Home({});
  const git = join(home.path, "Git");
  const installation = home.installation();
  home.installation = () => ({ ...installation, host: { home: home.path, env: { Path: join(git, "cmd") } } });
  const stopHooksAfter = async (direction) => {
    const adapters = home.adapters.filter(({ harness }) => harness === "claude");
    await home.run(applySetup({ direction, adapters, program: { node: "node", script: BIN, platform: "win32" } }));
    const { hooks } = JSON.parse(readFileSync(join(home.path, ".claude/settings.json"), "utf8"));
    return hooks?.Stop.flatMap((group) => group.hooks).map(({ shell, command }) => [shell, command]);
  };
  putAll(home.path, { ".claude/settings.json": '{ "model": "opus" }' });
  const batch = join(home.data, "bin", "escouade-launcher.cmd");
  const inPowerShell = [
    ["powershell", `& '${batch}' hook claude; exit 0`],
    ["powershell", `& '${batch}' hook claude listen; exit $LASTEXITCODE`],
  ];
  expect(await stopHooksAfter("install")).toEqual(inPowerShell);
  expect(await stopHooksAfter("uninstall")).toBeUndefined();
  expect(await stopHooksAfter("install")).toEqual(inPowerShell);

  putAll(git, { "cmd/git.exe": "", "bin/bash.exe": "" });
  expect(await stopHooksAfter("install")).toEqual([
    ["bash", expect.stringMatching(/^test ! -x .* hook claude$/)],
    ["bash", expect.stringMatching(/^test ! -x .* hook claude listen >&2$/)],
  ]);
  expect(await stopHooksAfter("uninstall")).toBeUndefined();
});
