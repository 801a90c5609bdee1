// The rig's own promises: a real harness reaches nothing of the machine that it is tested on.
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { HARNESSES } from "./rig/harnesses.ts";
import { shell } from "./rig/model/script.ts";
import { interfacesIn, requireLoopbackAlone } from "./rig/namespace.js";
import { Sandbox } from "./rig/sandbox.ts";
import { DONE, openShop } from "./shop.ts";

test.for(HARNESSES)("$program has loopback alone, its own home and none of our variables", async (harness) => {
  vi.stubEnv("DEVELOPERS_OWN", "1");
  onTestFinished(vi.unstubAllEnvs);
  const { agent, sandbox } = await openShop(harness);
  const { results } = await agent.prompt("Look around", shell("cat /proc/net/dev"), shell("env"), DONE);
  expect(interfacesIn(results[0])).toEqual(["lo"]);
  expect(results[1].split("\n")).toContain(`HOME=${sandbox.home}`);
  expect(results[1]).not.toContain("DEVELOPERS_OWN");
});

// Codex gives its tools a namespace of their own, so what they see does not show what it sees itself.
test("a program that a sandbox starts has loopback alone", async () => {
  expect(interfacesIn(await new Sandbox().output(["cat", "/proc/net/dev"]))).toEqual(["lo"]);
});

test("no sandbox opens beside another interface, even one that carried nothing", () => {
  const table = (...names) => names.map((name) => `  ${name}:${" 0".repeat(16)}\n`).join("");
  expect(() => requireLoopbackAlone(table("lo", "sit0"))).not.toThrow();
  expect(() => requireLoopbackAlone(table("lo", "eth0"))).toThrow("but this one has lo, eth0");
});

test("where no namespace can be made, nothing is run", async () => {
  const script = fileURLToPath(new URL("../../scripts/test-harness.js", import.meta.url));
  const sandbox = new Sandbox();
  expect(await sandbox.run([process.execPath, script], { PATH: sandbox.project })).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^error: .* network namespace .* none could be made.*\nInstall util-linux/),
  });
});
