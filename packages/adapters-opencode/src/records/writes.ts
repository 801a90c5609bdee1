// The files that a finished tool call wrote.
import { isAbsolute, join, win32 } from "node:path";
import {
  asObject,
  asObjects,
  asText,
  type JsonObject,
  type Write,
  writeOfText,
  writesOfPatch,
} from "@escouade/engine/adapter";

function requestedWrites(tool: string, input: JsonObject): Write[] {
  if (tool === "apply_patch" || tool === "patch") return writesOfPatch(asText(input.patchText) ?? "", undefined);
  const path = asText(input.filePath) ?? asText(input.path);
  if (path === undefined || !(tool === "write" || tool === "edit" || tool === "multiedit")) return [];
  const edits = [input, ...asObjects(input.edits)];
  const texts = (field: string): string => edits.flatMap((edit) => asText(edit[field]) ?? []).join("\n");
  return [writeOfText(path, asText(input.content) ?? texts("newString"), texts("oldString"))];
}

export function writesOf(tool: string, state: JsonObject, cwd: string | undefined): Write[] {
  return requestedWrites(tool, asObject(state.input) ?? {}).map((found) =>
    cwd === undefined || isAbsolute(found.path) || win32.isAbsolute(found.path)
      ? found
      : { ...found, path: join(cwd, found.path) },
  );
}
