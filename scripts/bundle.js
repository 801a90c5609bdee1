// Builds dist/: the bundled code, SQLite's binaries, and the notices of all that is included.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "rolldown";
import { writeDeclarations } from "./declarations.js";
import { noticesFor } from "./notices.js";
import { root } from "./pnpm.js";

const dist = join(root, "dist");

async function bundleEntries(input, sourceHash, chunkPrefix = "") {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const { output } = await build({
    cwd: root,
    input,
    platform: "node",
    // PostgreSQL's driver asks for these only where it is told to, or in a Cloudflare Worker.
    external: ["pg-native", "pg-cloudflare"],
    // Its CommonJS build hides its own imports from bundlers.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    transform: {
      target: "node20.19",
      define: { ESCOUADE_VERSION: JSON.stringify(version), ESCOUADE_BUILD: JSON.stringify(sourceHash) },
    },
    onLog(level, log, report) {
      // The package has no dependencies, so an import that is not bundled would fail on a user's machine.
      report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log);
    },
    output: {
      dir: join(dist, "lib"),
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: `${chunkPrefix}[name]-[hash].cjs`,
      comments: false,
      minify: { mangle: false },
    },
  });
  return output;
}

/** One classic script, since a file opened from disk can load no module. */
async function bundlePage() {
  const { output } = await build({
    cwd: root,
    input: "packages/web/src/main.tsx",
    platform: "browser",
    transform: { target: "es2023" },
    output: { file: join(dist, "web/page.js"), format: "iife", comments: false, minify: true },
  });
  cpSync(join(root, "packages/web/src/page.css"), join(dist, "web/page.css"));
  return output;
}

/** Without it the commands only start more slowly, so a failure here does not fail the build. */
function keepBytecode() {
  const home = mkdtempSync(join(tmpdir(), "escouade-build-"));
  const env = { HOME: home, USERPROFILE: home, SystemRoot: process.env.SystemRoot };
  const { status, stderr } = spawnSync(process.execPath, [join(root, "scripts/bytecode.cjs")], {
    cwd: home,
    env,
    encoding: "utf8",
  });
  if (status !== 0) console.error(`warning: No bytecode was kept.\n${stderr}`);
  // Windows may hold a file for a moment after its process has ended.
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}

export async function bundle(sourceHash) {
  rmSync(dist, { recursive: true, force: true });
  const output = await bundleEntries(
    {
      adapter: "packages/engine/src/adapter.ts",
      "brake-process": "packages/cli/src/hook/brake-process.ts",
      "catch-up-process": "packages/cli/src/hook/catch-up-process.ts",
      "demo-agent": "packages/engine/src/admin/demo/agent-process.ts",
      main: "packages/cli/src/main.ts",
      "reader-thread": "packages/cli/src/reader-thread.ts",
      "report-check": "packages/cli/src/hook/report-check.ts",
      supervisor: "packages/cli/src/supervisor-process.ts",
    },
    sourceHash,
  );
  // Apart, because a chunk that it shared would hold code that only the others need.
  await bundleEntries({ hook: "packages/cli/src/hook/main.ts" }, sourceHash, "hook-");

  output.push(...(await bundlePage()));

  await writeDeclarations(join(dist, "types"));

  cpSync(join(root, "packages/engine/src/shipped"), join(dist, "shipped"), { recursive: true });

  // SQLite's loader looks one folder above the chunk that holds it.
  const sqlite = realpathSync(join(root, "packages/engine/node_modules/@photostructure/sqlite"));
  cpSync(join(sqlite, "prebuilds"), join(dist, "prebuilds"), { recursive: true });
  writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), noticesFor(output.flatMap((chunk) => chunk.moduleIds ?? [])));
  keepBytecode();
}
