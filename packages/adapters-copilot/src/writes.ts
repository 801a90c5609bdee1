// The files that a call's arguments ask to write.
import { posix, win32 } from "node:path";
import { asText, declaredPhase, type JsonObject, type Observation } from "@escouade/engine/adapter";
import type { Place } from "./calls.ts";

const EDITORS = new Set(["create", "edit", "str_replace", "str_replace_editor", "insert"]);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/m;
const MAY_DECLARE_PHASE = /\.(?:md|txt|ya?ml|json|toml)$/i;

export interface Write {
  readonly path: string;
  readonly phase?: number | undefined;
  readonly previousPhase?: number | undefined;
}

/** By the rules of the system that the session ran on, which need not be this one. */
export function absolute(path: string, cwd: string | undefined): string {
  if (cwd === undefined || win32.isAbsolute(path)) return path;
  return (posix.isAbsolute(cwd) ? posix : win32).join(cwd, path);
}

function writeOf(path: string, text: string | undefined, replaced: string | undefined): Write {
  return MAY_DECLARE_PHASE.test(path)
    ? { path, phase: declaredPhase(text), previousPhase: declaredPhase(replaced) }
    : { path };
}

function writesOfPatch(patch: string, cwd: string | undefined): Write[] {
  const parts = patch.split(PATCHED_FILE);
  const writes: Write[] = [];
  for (let index = 1; index < parts.length; index += 2) {
    const [path = "", hunks = ""] = parts.slice(index, index + 2);
    const side = (sign: string): string =>
      hunks
        .split("\n")
        .flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []))
        .join("\n");
    if (path.trim() !== "") writes.push(writeOf(absolute(path.trim(), cwd), side("+"), side("-")));
  }
  return writes;
}

export function writesOf(tool: string, args: JsonObject, cwd: string | undefined): Write[] {
  if (!EDITORS.has(tool) && tool !== "apply_patch") return [];
  const path = asText(args.path);
  if (path === undefined) return writesOfPatch(asText(args.input) ?? asText(args.patch) ?? "", cwd);
  if (args.command === "view") return [];
  return [writeOf(absolute(path, cwd), asText(args.file_text) ?? asText(args.new_str), asText(args.old_str))];
}

export function factsOfWrites(writes: readonly Write[], place: Place): Observation[] {
  return writes.map((write, index) => ({
    type: "file-written",
    ...place,
    key: index === 0 ? place.key : `${place.key}:${index}`,
    ...write,
  }));
}
