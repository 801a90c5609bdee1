// The files that a call's arguments ask to write.
import {
  absolutePath,
  asText,
  type JsonObject,
  type Observation,
  type Write,
  writeOfText,
  writesOfPatch,
} from "@escouade/engine/adapter";
import type { Place } from "./calls.ts";

const EDITORS = new Set(["create", "edit", "str_replace", "str_replace_editor", "insert"]);

export function writesOf(tool: string, args: JsonObject, cwd: string | undefined): Write[] {
  if (!EDITORS.has(tool) && tool !== "apply_patch") return [];
  const path = asText(args.path);
  if (path === undefined) return writesOfPatch(asText(args.input) ?? asText(args.patch) ?? "", cwd);
  if (args.command === "view") return [];
  return [writeOfText(absolutePath(path, cwd), asText(args.file_text) ?? asText(args.new_str), asText(args.old_str))];
}

export function factsOfWrites(writes: readonly Write[], place: Place): Observation[] {
  return writes.map((write, index) => ({
    type: "file-written",
    ...place,
    key: index === 0 ? place.key : `${place.key}:${index}`,
    ...write,
  }));
}
