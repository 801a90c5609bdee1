// Runs the pinned pnpm through npx, so that a clone needs only Node and npm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function pnpm(args) {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  // During `npm install -g`, these would send npx and pnpm to the global folder too.
  const inherited = /^npm_config_(global|prefix|location|omit|dry_run)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  const { status } = spawnSync("npx", ["--yes", packageManager, ...args], {
    cwd: root,
    env,
    // Stdout belongs to the command that the user asked for.
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  return status ?? 1;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exitCode = pnpm(process.argv.slice(2));
