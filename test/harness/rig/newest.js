// Moves each pin to its package's newest release. Plain JavaScript, since a script installs them.
import { spawnSync } from "node:child_process";

/** Codex's builds are releases of one package, as in `npm:@openai/codex@1.2.3-linux-x64`. */
const ALIAS = /^npm:(.+)@(.+?)(-linux-\w+)?$/;

function askNpm(name) {
  const { status, stdout, stderr } = spawnSync("npm", ["view", name, "dist-tags.latest"], { encoding: "utf8" });
  if (status !== 0 || stdout.trim() === "") throw new Error(`npm knows no newest release of ${name}. ${stderr}`);
  return stdout.trim();
}

/** Gives the manifest for one processor, and a line about each package. */
export function newestOf(pins, arch, releaseOf = askNpm) {
  const lines = [];
  const moved = ([key, pin]) => {
    // Node is what the bridges run on, and not under test.
    if (key.startsWith("node-linux-")) return [key, pin];
    const [alias, name = key, was = pin, build = ""] = ALIAS.exec(pin) ?? [];
    const release = releaseOf(name);
    lines.push(`${key} ${release} (${release === was ? "as pinned" : `pinned: ${was}`})`);
    return [key, alias ? `npm:${name}@${release}${build}` : release];
  };
  const isForHere = ([key]) => (/-linux-(\w+)$/.exec(key)?.[1] ?? arch) === arch;
  const [dependencies, optionalDependencies] = [pins.dependencies, pins.optionalDependencies].map((table) =>
    Object.fromEntries(Object.entries(table).filter(isForHere).map(moved)),
  );
  return { manifest: { ...pins, dependencies, optionalDependencies }, lines };
}
