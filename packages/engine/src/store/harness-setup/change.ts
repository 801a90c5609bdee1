// What installing or uninstalling would do to one file, and doing it.
import { lstatSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { reasonOf } from "../../base/errors.ts";
import { readUserFile, targetOf, writeDraft } from "../../base/files/user-file.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Addition, HooksAddition, PluginAddition, ServerAddition } from "../../harness/kit/setup.ts";
import { draftBeside, withDrafts } from "./drafts.ts";
import { ourEntries, parseSettings, SERVER_NAME, serverIn, withEntries, withoutEntries } from "./entries.ts";
import { hasComments } from "./json-text.ts";
import { callsLauncher } from "./launcher.ts";
import { readSettings } from "./read-settings.ts";
import { type ToolChoice, toolsIn } from "./server-tools.ts";

export interface FileChange {
  readonly path: string;
  readonly holds: Addition["kind"] | "launcher" | "skill";
  readonly action: "create" | "edit" | "delete" | "keep";
  /** The lines that are Escouade's. Nothing else of the file is given out, since it may hold secrets. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly bytes?: Buffer;
  readonly warning?: string | undefined;
  /** Removing our entries leaves the file empty. It stays, since the user or the harness may have made it. */
  readonly isLeftEmpty?: boolean;
  /** The file has the name of one of ours, but the user wrote or edited it. */
  readonly isTheirs?: boolean;
  /** The groups of tools that the server's entry asks for after the change, if it says. */
  readonly groups?: readonly string[] | undefined;
}

const LAUNCHER_MODE = 0o700;

export const linesOf = (text = ""): string[] => (text === "" ? [] : text.trimEnd().split(/\r?\n/));
const actionOf = (old: string | undefined, text: string): FileChange["action"] =>
  old === undefined ? "create" : old === text ? "keep" : "edit";

export function planWrite(
  holds: FileChange["holds"],
  { path, text }: Omit<PluginAddition, "kind">,
  old?: string,
): FileChange {
  const action = actionOf(old, text);
  return { path, holds, action, before: linesOf(old), after: linesOf(text), bytes: Buffer.from(text) };
}

export function planLauncher(script: Omit<PluginAddition, "kind">): FileChange {
  const change = planWrite("launcher", script, readUserFile(script.path).text);
  const cannotRun = change.action === "keep" && process.platform !== "win32" && !(statSync(script.path).mode & 0o100);
  return cannotRun ? { ...change, action: "edit" } : change;
}

function warningOf(addition: HooksAddition | ServerAddition, text: string, settings: JsonObject): string | undefined {
  const server = addition.kind === "server" ? serverIn(settings, addition) : undefined;
  if (server && !callsLauncher(server))
    return `${addition.path} already has an MCP server named ${SERVER_NAME}, which stays as you wrote it.`;
  if (addition.kind === "hooks" && /\bescouade hook /.test(JSON.stringify(settings.hooks ?? null)))
    return `${addition.path} has hooks of yours that run \`escouade hook\`. Remove them, or events are recorded twice.`;
  if (addition.format === "json" && hasComments(text))
    return `${addition.path} has comments. They stay, but its harness expects plain JSON and may ignore the file.`;
  return addition.kind === "hooks" ? addition.warning?.(readSettings) : undefined;
}

export function planInstall(addition: Addition, tools?: ToolChoice): FileChange {
  const { path, kind } = addition;
  const { text: old, encode } = readUserFile(path);
  if (kind === "plugin") {
    if (old && !callsLauncher(old)) throw new Error("Escouade did not write it, and needs its name");
    return planWrite(kind, addition, old);
  }
  const settings = parseSettings(old ?? "", addition);
  const text = withEntries(old ?? "", addition, tools);
  const edited = parseSettings(text, addition);
  const after = ourEntries(edited, addition);
  const groups = kind === "server" ? toolsIn(serverIn(edited, addition) ?? {})?.split(",") : undefined;
  const warning = warningOf(addition, old ?? "", settings);
  const before = ourEntries(settings, addition);
  return { path, holds: kind, action: actionOf(old, text), before, after, bytes: encode(text), warning, groups };
}

export function planUninstall(addition: Addition): FileChange {
  const { path, kind } = addition;
  const { text: old, encode } = readUserFile(path);
  const untouched: FileChange = { path, holds: kind, action: "keep", before: [], after: [] };
  if (old === undefined || !callsLauncher(old)) return untouched;
  if (kind === "plugin") return { ...untouched, action: "delete", before: linesOf(old) };

  const before = ourEntries(parseSettings(old, addition), addition);
  const text = withoutEntries(old, addition);
  const { required = {}, isOwn = false } = kind === "hooks" ? addition : {};
  const isEmpty = text !== old && isDeepStrictEqual(structuredClone(parseSettings(text, addition)), required);
  if (isEmpty && isOwn && !hasComments(text)) return { ...untouched, action: "delete", before };
  return { ...untouched, action: actionOf(old, text), before, bytes: encode(text), isLeftEmpty: isEmpty };
}

const isEmptyFolder = (path: string): boolean => lstatSync(path).isDirectory() && readdirSync(path).length === 0;

/** Every draft is written before any takes its file's place, so a full disk changes nothing. */
export function applyChanges(changes: readonly FileChange[]): void {
  const steps = changes
    .filter(({ action }) => action !== "keep")
    .map((change) => {
      const target = targetOf(change.path);
      return { ...change, target, draft: draftBeside(target) };
    });
  const forEach = (outcome: string, action: (step: (typeof steps)[number]) => void): void => {
    for (const step of steps) {
      try {
        action(step);
      } catch (error) {
        throw new Error(`Cannot write ${step.path}: ${reasonOf(error)}. ${outcome}`, { cause: error });
      }
    }
  };
  const drafts = steps.map(({ draft }) => draft);
  withDrafts(drafts, () => {
    forEach("Nothing was changed.", ({ draft, target, bytes, holds }) => {
      if (bytes) writeDraft(draft, target, bytes, holds === "launcher" ? LAUNCHER_MODE : undefined);
    });
    forEach("Run the command again to finish.", ({ path, draft, target, bytes, holds }) => {
      if (bytes) renameSync(draft, target);
      else rmSync(path);
      if (holds === "skill" && isEmptyFolder(dirname(path))) rmdirSync(dirname(path));
    });
  });
}
