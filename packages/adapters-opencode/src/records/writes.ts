// The files that a finished tool call wrote.
import { isAbsolute, join, win32 } from "node:path";
import type { JsonObject, Observed } from "@escouade/engine/adapter";
import { asObject, asObjects, asText, declaredPhase } from "@escouade/engine/adapter";

type Write = Pick<Observed<"file-written">, "path" | "phase" | "previousPhase">;

const STATE_LIKE = /\.(?:md|txt|ya?ml|json|toml)$/i;
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)/m;

function write(path: string, text: string | undefined, replaced: string | undefined): Write {
  return STATE_LIKE.test(path)
    ? { path, phase: declaredPhase(text), previousPhase: declaredPhase(replaced) }
    : { path };
}

function patched(patch: string): Write[] {
  const sections = patch.split(PATCH_HEADER).slice(1);
  return sections.flatMap((path, index) => {
    if (index % 2 === 1) return [];
    const lines = sections[index + 1]?.split("\n") ?? [];
    const marked = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join("\n");
    return write(path, marked("+"), marked("-"));
  });
}

function asked(tool: string, input: JsonObject): Write[] {
  if (tool === "apply_patch" || tool === "patch") return patched(asText(input.patchText) ?? "");
  const path = asText(input.filePath);
  if (path === undefined || !(tool === "write" || tool === "edit" || tool === "multiedit")) return [];
  const edits = [input, ...asObjects(input.edits)];
  const texts = (field: string): string => edits.flatMap((edit) => asText(edit[field]) ?? []).join("\n");
  return [write(path, asText(input.content) ?? texts("newString"), texts("oldString"))];
}

export function writesOf(tool: string, state: JsonObject, cwd: string | undefined): Write[] {
  return asked(tool, asObject(state.input) ?? {}).map((found) =>
    cwd === undefined || isAbsolute(found.path) || win32.isAbsolute(found.path)
      ? found
      : { ...found, path: join(cwd, found.path) },
  );
}
