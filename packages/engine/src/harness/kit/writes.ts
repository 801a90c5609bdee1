// What is kept of a write to a file: its path, and the phase that it declares.
import { posix, win32 } from "node:path";
import { declaredPhase } from "./phase.ts";

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/m;

export type Write = {
  readonly path: string;
  readonly phase?: number | undefined;
  readonly previousPhase?: number | undefined;
};

export const mayDeclarePhase = (path: string): boolean => /\.(?:md|txt|ya?ml|json|toml)$/i.test(path);

/** Joins by the rules of the system that the session ran on, which need not be this one. */
export function absolutePath(path: string, folder: string | undefined): string {
  if (folder === undefined || win32.isAbsolute(path)) return path;
  return (posix.isAbsolute(folder) ? posix : win32).join(folder, path);
}

export function writeOfText(path: string, text: string | undefined, replaced?: string): Write {
  return mayDeclarePhase(path)
    ? { path, phase: declaredPhase(text), previousPhase: declaredPhase(replaced) }
    : { path };
}

export function writeOfDiff(path: string, diff: string): Write {
  if (!mayDeclarePhase(path)) return { path };
  const lines = diff.split("\n");
  const side = (sign: string): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join("\n");
  return writeOfText(path, side("+"), side("-"));
}

/** The writes in a patch of `*** Update File:` sections. A file with two sections is listed twice. */
export function writesOfPatch(patch: string, folder: string | undefined): Write[] {
  const parts = patch.split(PATCHED_FILE);
  const writes: Write[] = [];
  for (let index = 1; index < parts.length; index += 2) {
    const path = parts[index]?.trim();
    if (path) writes.push(writeOfDiff(absolutePath(path, folder), parts[index + 1] ?? ""));
  }
  return writes;
}
