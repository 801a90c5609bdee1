// A lockfile has no owner: any agent may change it, and it is made again after merging.
import { posix } from "node:path";

interface Lockfile {
  /** The file that the lockfile is made from, in the same folder. */
  readonly manifest: string;
  readonly command: string;
}

export const LOCKFILES: ReadonlyMap<string, Lockfile> = new Map(
  Object.entries({
    "package-lock.json": { manifest: "package.json", command: "npm install --package-lock-only --ignore-scripts" },
    "pnpm-lock.yaml": { manifest: "package.json", command: "pnpm install --lockfile-only --ignore-scripts" },
    "yarn.lock": { manifest: "package.json", command: "yarn install" },
    "bun.lock": { manifest: "package.json", command: "bun install --lockfile-only" },
    "Cargo.lock": { manifest: "Cargo.toml", command: "cargo update --workspace" },
    "go.sum": { manifest: "go.mod", command: "go mod tidy" },
    "uv.lock": { manifest: "pyproject.toml", command: "uv lock" },
    "poetry.lock": { manifest: "pyproject.toml", command: "poetry lock" },
    "Gemfile.lock": { manifest: "Gemfile", command: "bundle lock" },
    "composer.lock": { manifest: "composer.json", command: "composer update --lock --no-scripts" },
  }),
);

/** The plan's `own` commands add to the known ones or replace them. Undefined for a file that is no lockfile. */
export function lockCommandFor(path: string, own: Readonly<Record<string, string>>): string | undefined {
  const name = posix.basename(path);
  return Object.hasOwn(own, name) ? own[name] : LOCKFILES.get(name)?.command;
}
