// Installs the pinned harnesses, or with `--latest` the newest, then runs their tests where only loopback is reached.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { isolated, requireNamespace } from "../test/harness/rig/namespace.js";
import { root } from "./pnpm.js";

async function runTests(filters) {
  const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "vitest.harness.config.js"];
  const [program, ...args] = isolated([...vitest, ...filters]);
  const child = spawn(program, args, { cwd: root, stdio: "inherit" });
  // `unshare` ignores gentler signals, and takes its namespace with it.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill("SIGKILL"));
  const [status] = await once(child, "exit");
  return status ?? 1;
}

try {
  const args = process.argv.slice(2);
  process.env.HARNESS_RELEASES = args.includes("--latest") ? "latest" : "pinned";
  requireNamespace();
  const { installPrograms } = await import("../test/harness/rig/programs.js");
  installPrograms();
  process.exitCode = await runTests(args.filter((arg) => arg !== "--latest"));
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
