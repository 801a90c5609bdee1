// Installs and builds whatever is missing or out of date. It goes by content, since file times lie after a checkout.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pnpm, root } from "./pnpm.js";

function hashOf(paths) {
  const hash = createHash("sha256");
  const add = (path) => {
    const full = join(root, path);
    if (!existsSync(full)) return;
    if (statSync(full).isDirectory()) for (const name of readdirSync(full).sort()) add(`${path}/${name}`);
    else hash.update(`${path}\0`).update(readFileSync(full));
  };
  paths.forEach(add);
  return hash.digest("hex").slice(0, 16);
}

async function unlessCurrent(stampFile, hash, action) {
  const stamp = join(root, stampFile);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  await action();
  writeFileSync(stamp, hash);
}

const packages = readdirSync(join(root, "packages"))
  .map((name) => `packages/${name}`)
  .filter((folder) => existsSync(join(root, folder, "package.json")));
const manifests = [
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "tools/package.json",
  ...packages.map((folder) => `${folder}/package.json`),
];

// `npm install` removes what it did not put in node_modules, so the stamp lies within pnpm's own folder.
await unlessCurrent("node_modules/.pnpm/escouade-stamp", hashOf(manifests), () => {
  const status = pnpm([
    "install",
    "--frozen-lockfile",
    "--ignore-scripts",
    "--prod=false",
    "--config.confirmModulesPurge=false",
  ]);
  if (status === 0) return;
  console.error("error: The dependencies could not be installed. pnpm's message is above.");
  process.exit(status);
});

const source = hashOf([...manifests, "package.json", "scripts", ...packages.map((folder) => `${folder}/src`)]);
await unlessCurrent("dist/stamp", source, async () => (await import("./bundle.js")).bundle(source));
