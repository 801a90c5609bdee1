// The files that a patch changes, from its own text or from Codex's account of it.
import {
  absolutePath,
  asObject,
  asText,
  type JsonObject,
  type Write,
  writeOfDiff,
  writeOfText,
  writesOfPatch,
} from "@escouade/engine/adapter";

export function distinctWrites(patch: string, folder: string | undefined): Write[] {
  return [...new Map(writesOfPatch(patch, folder).map((write) => [write.path, write])).values()];
}

export function writesOfChanges(changes: JsonObject, folder: string | undefined): Write[] {
  return Object.entries(changes).flatMap(([name, value]): Write[] => {
    if (name === "") return [];
    const path = absolutePath(name, folder);
    const change = asObject(value) ?? {};
    if (change.type === "add") return [writeOfText(path, asText(change.content))];
    const diff = asText(change.unified_diff) ?? "";
    const moved = asText(change.move_path);
    return moved ? [{ path }, writeOfDiff(absolutePath(moved, folder), diff)] : [writeOfDiff(path, diff)];
  });
}
