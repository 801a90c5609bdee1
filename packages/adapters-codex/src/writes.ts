// The files that a patch changes, from its own text or from Codex's account of it.
import { posix, win32 } from "node:path";
import { asObject, asText, declaredPhase, type JsonObject } from "@escouade/engine/adapter";

export type Write = {
  readonly path: string;
  readonly phase?: number | undefined;
  readonly previousPhase?: number | undefined;
};

const mayDeclarePhase = (path: string): boolean => /\.(?:md|txt|ya?ml|json|toml)$/i.test(path);

function absolute(path: string, folder: string | undefined): string {
  if (folder === undefined || win32.isAbsolute(path)) return path;
  return (folder.startsWith("/") ? posix : win32).join(folder, path);
}

function writeOfDiff(path: string, diff: string): Write {
  if (!mayDeclarePhase(path)) return { path };
  const lines = diff.split("\n");
  const phaseOf = (sign: string): number | undefined =>
    declaredPhase(lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join("\n"));
  return { path, phase: phaseOf("+"), previousPhase: phaseOf("-") };
}

export function writesOfPatch(patch: string, folder: string | undefined): Write[] {
  const parts = patch.split(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/m);
  const writes = new Map<string, Write>();
  for (let index = 1; index < parts.length; index += 2) {
    const path = absolute(parts[index]?.trim() ?? "", folder);
    if (path !== "") writes.set(path, writeOfDiff(path, parts[index + 1] ?? ""));
  }
  return [...writes.values()];
}

export function writesOfChanges(changes: JsonObject, folder: string | undefined): Write[] {
  return Object.entries(changes).flatMap(([name, value]): Write[] => {
    if (name === "") return [];
    const path = absolute(name, folder);
    const change = asObject(value) ?? {};
    if (change.type === "add")
      return [{ path, phase: mayDeclarePhase(path) ? declaredPhase(asText(change.content)) : undefined }];
    const diff = asText(change.unified_diff) ?? "";
    const moved = asText(change.move_path);
    return moved ? [{ path }, writeOfDiff(absolute(moved, folder), diff)] : [writeOfDiff(path, diff)];
  });
}
