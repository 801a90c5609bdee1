// The files that a call's arguments ask to write.
import {
  absolutePath,
  asObjects,
  asText,
  type JsonObject,
  type Observation,
  type Write,
  writeOfText,
  writesOfPatch,
} from "@escouade/engine/adapter";
import type { Place } from "./calls.ts";

const EDITORS = new Set(["create", "edit", "str_replace", "str_replace_editor", "insert"]);
const VS_CODE_EDITORS = new Set([
  "create_file",
  "replace_string_in_file",
  "multi_replace_string_in_file",
  "insert_edit_into_file",
  "edit_notebook_file",
]);

function writesInEditor(args: JsonObject, cwd: string | undefined): Write[] {
  return [args, ...asObjects(args.replacements)].flatMap(({ filePath, content, newString, code, oldString }) => {
    const path = asText(filePath);
    return path ? writeOfText(absolutePath(path, cwd), asText(content ?? newString ?? code), asText(oldString)) : [];
  });
}

export function writesOf(tool: string, args: JsonObject, cwd: string | undefined): Write[] {
  if (VS_CODE_EDITORS.has(tool)) return writesInEditor(args, cwd);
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
