// What an ACP tool call would do, by the protocol's fields and the usual names of inputs. A policy trusts the
// answer, so a call that leaves doubt is `other`, or a write with no path.

import { asObjects, asText, type Json, type JsonObject } from "../../base/json.ts";
import type { Action } from "./action.ts";
import type { ToolCall } from "./dialect.ts";
import { changesOfPatch } from "./patch.ts";
import { programOf } from "./programs.ts";

const HARMLESS_KINDS = new Set(["read", "search", "fetch", "think"]);
const WRITING_KINDS = new Set(["edit", "delete", "move"]);
const PATHS = [
  "path",
  "paths",
  "file",
  "file_path",
  "filePath",
  "filepath",
  "fileName",
  "notebook_path",
  "absolute_path",
  "target_file",
];
const SOURCES = ["source", "from", "old_path", "oldPath"];
const DESTINATIONS = ["destination", "to", "new_path", "newPath"];
const PATCHES = ["patch", "patchText", "input"];
const FOLDERS = ["cwd", "workdir", "working_directory", "workingDirectory", "directory", "dir_path"];
const MCP_NAME = /^mcp__(\S{1,200}?)__(\S{1,200})$/;
/** A title that names the tool, describes the command or cuts it short. */
const NO_COMMAND = /^(?:(?:ba|z)?sh$|(?:run|running|exec|execute|executing|shell|terminal|command)\b)|(?:…|\.{3})$/;

const textsIn = (input: JsonObject, fields: readonly string[]): string[] =>
  fields.flatMap((field) => [input[field]].flat().flatMap((value) => asText(value) ?? []));

const quoted = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A line as it is, and a list of words as the line that a shell would split into them. */
function lineOf(words: Json | undefined): string | undefined {
  if (!Array.isArray(words)) return asText(words);
  return words.every((word) => typeof word === "string") ? asText(words.map(quoted).join(" ")) : undefined;
}

function commandIn(input: JsonObject): string | undefined {
  const command = lineOf(input.command ?? input.cmd ?? input.argv);
  const args = input.args ?? [];
  if (command === undefined || (Array.isArray(args) && args.length === 0)) return command;
  const rest = lineOf(args);
  return rest && `${command} ${rest}`;
}

function commandInTitle(title = ""): string | undefined {
  const fenced = /^`([^`]+)`$/.exec(title)?.[1];
  const command = fenced ?? (programOf(title) === undefined ? undefined : title);
  return command === undefined || NO_COMMAND.test(command) ? undefined : command;
}

function changesOf({ kind, input, locations, diffs }: ToolCall): Action {
  const inputs = [input, ...asObjects(input.edits), ...asObjects(input.files)];
  const named = [
    ...locations,
    ...diffs.flatMap(({ path }) => asText(path) ?? []),
    ...inputs.flatMap((one) => textsIn(one, PATHS)),
  ];
  const sources = kind === "move" ? textsIn(input, SOURCES) : [];
  const destinations = kind === "move" ? textsIn(input, DESTINATIONS) : [];
  // A preview of one file adds nothing to its name, and may spell it another way.
  const previews = textsIn(input, ["diff"]).map(changesOfPatch);
  const patches = [
    ...textsIn(input, PATCHES).map(changesOfPatch),
    ...previews.filter(({ paths, deletes }) => named.length === 0 || paths.length + deletes.length > 1),
  ];
  const written = new Set([...destinations, ...patches.flatMap(({ paths }) => paths)]);
  const deletes = new Set([
    ...sources,
    ...patches.flatMap((patch) => patch.deletes),
    ...(kind === "delete" || kind === "move" ? named.filter((path) => !written.has(path)) : []),
  ]);
  const paths = [...new Set([...named.filter((path) => !deletes.has(path)), ...written])];
  if (kind !== "move" || paths.length > 0) return { kind: "write", paths, deletes: [...deletes] };
  // If a move does not say which path is which, each may be either. With one path alone, the other is unknown.
  const ends = deletes.size > 1 ? [...deletes] : [];
  return { kind: "write", paths: ends, deletes: ends };
}

export function actionOfCall(call: ToolCall): Action {
  const { name, kind, input } = call;
  const [, server, tool] = MCP_NAME.exec(name ?? call.firstTitle ?? "") ?? [];
  if (tool !== undefined) return { kind: "mcp", server, tool };
  if (WRITING_KINDS.has(kind ?? "") || (kind !== "execute" && call.diffs.length > 0)) return changesOf(call);

  const other: Action = { kind: "other", tool: name ?? call.title ?? kind ?? "tool" };
  const isHarmless = HARMLESS_KINDS.has(kind ?? "");
  if (kind !== undefined && kind !== "execute" && !isHarmless) return other;
  // A harness may call a command a read, going by its first word.
  const hasCommand = (input.command ?? input.cmd ?? input.argv) !== undefined;
  if (!hasCommand && kind !== "execute") return isHarmless ? { kind: "read" } : other;
  // An input that is not understood may hold another command than the title shows.
  const command = Object.keys(input).length > 0 ? commandIn(input) : commandInTitle(call.title);
  return command === undefined ? other : { kind: "shell", command, cwd: textsIn(input, FOLDERS)[0] };
}
