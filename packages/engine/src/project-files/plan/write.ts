// Writes a run's progress into its plan.
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, isSeq } from "yaml";
import { reasonOf } from "../../base/errors.ts";
import { replaceFile } from "../../base/files/atomic-write.ts";
import { checkWritable, readUserFile, targetOf, type UserFile, writeDraft } from "../../base/files/user-file.ts";
import { YamlFile } from "../../base/files/yaml-file.ts";
import type { JsonObject } from "../../base/json.ts";
import type { PlanDocument, Progress } from "../../domain/plan/plan.ts";
import { isMarkdown } from "../reading/files.ts";
import { COMPLETE_MARK } from "./markdown.ts";
import { numberOf } from "./raw-plan.ts";
import { parsePlan } from "./read.ts";
import { keysOf } from "./report-keys.ts";
import { cellOf, rowsOf, type Sections, sectionsOf } from "./sections.ts";
import { applySplices, insertion, normalise, type Splice, YamlWriter } from "./splices.ts";

interface ProgressUpdate {
  readonly progress: Progress;
  /** For each agent, the keys of its report that the plan lacks or that have another value there. */
  readonly changes: ReadonlyMap<string, JsonObject>;
  readonly writer: YamlWriter;
  readonly before: PlanDocument;
}

function changesTo({ reports }: PlanDocument, progress: Progress): ProgressUpdate["changes"] {
  const changes = [...progress.reports].flatMap(([id, report]) => {
    const old = reports.get(id);
    const had = old ? keysOf(old) : {};
    const changed = Object.entries(keysOf(report)).filter(
      ([key, value]) => !isDeepStrictEqual(had[key], value) || (key === "failure_type" && had.status !== report.status),
    );
    return changed.length > 0 ? [[id, Object.fromEntries(changed)] as const] : [];
  });
  return new Map(changes);
}

function inYaml(text: string, { progress, changes, writer }: ProgressUpdate): Splice[] {
  const root = new YamlFile(text).document.contents;
  if (!isMap(root)) return [];
  const { state, bases, scaffolded, completedOn } = progress;
  const itemsOf = (key: string, node = root.get(key, true) as unknown): unknown[] =>
    isSeq(node) ? node.items : [node];
  const waves = itemsOf("waves").flatMap((wave, index) => {
    if (!isMap(wave)) return [];
    const base = bases.get(numberOf(wave.get("number") ?? wave.get("wave")) ?? index + 1);
    return base === undefined ? [] : writer.merge(text, wave, { base_commit: base });
  });
  const scaffolds = itemsOf("scaffolds").flatMap((one) =>
    isMap(one) && scaffolded ? writer.merge(text, one, { status: "committed", commit: scaffolded }) : [],
  );
  // A new report may go at the very end of the file, and must then come before any new key of the plan.
  const top = {
    state,
    ...(completedOn === null ? {} : { completion_date: completedOn }),
    ...(changes.size === 0 ? {} : { completion_reports: Object.fromEntries(changes) }),
  };
  return [...waves, ...scaffolds, ...writer.merge(text, root, top)];
}

/** A line under the plan's title, with the pattern of an older line that it replaces. */
type HeadLine = [old: RegExp, line: string];

function headLines({ state, bases, scaffolded, completedOn }: Progress, hasStatus: boolean): HeadLine[] {
  const line = (key: string, value: string): HeadLine => [new RegExp(`^\\*\\*${key}:\\*\\*`), `**${key}:** ${value}`];
  const mark: HeadLine = [COMPLETE_MARK, ["<!-- SAW:COMPLETE", completedOn, "-->"].filter(Boolean).join(" ")];
  return [
    ...(state === "COMPLETE" ? [mark] : []),
    line("State", state),
    ...(scaffolded && !hasStatus ? [line("Scaffold commit", scaffolded)] : []),
    ...[...bases].map(([wave, commit]) => line(`Base commit of wave ${wave}`, commit)),
  ];
}

function reportSplices(text: string, sections: Sections, starts: readonly number[], update: ProgressUpdate): Splice[] {
  return [...update.changes].flatMap(([id, fields]) => {
    const old = sections.reports.get(id);
    const from = starts[(old?.line ?? 0) + 1] ?? 0;
    const body = old ? text.slice(from, starts[old.end]) : "";
    const { document, syntaxError } = new YamlFile(body);
    const isUsable = !syntaxError && update.before.reports.has(id);
    if (isMap(document.contents) && isScalar(document.get("status", true)) && isUsable)
      return update.writer
        .merge(body, document.contents, fields)
        .map((splice) => ({ ...splice, from: splice.from + from, to: splice.to + from }));
    // Backticks would close a fence that the author left open.
    const signs = sections.unclosed?.startsWith("`") ? "~~~" : "```";
    const fence = `${signs}yaml type=impl-completion-report\n${update.writer.block(fields, "")}\n${signs}`;
    return [insertion(text.length, `\n### Agent ${id} - Completion Report\n\n${fence}\n`)];
  });
}

function inMarkdown(text: string, update: ProgressUpdate): Splice[] {
  const sections = sectionsOf(text);
  const { lines, title, start } = sections;
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const { scaffolded, state } = update.progress;
  const statuses = rowsOf(sections, "scaffolds").flatMap((row) => {
    const cell = cellOf(row, /^status/);
    const from = (starts[row.line] ?? 0) + (cell?.at ?? 0);
    return cell && scaffolded ? [{ from, to: from + cell.text.length, text: ` committed (${scaffolded}) ` }] : [];
  });
  const lineAt = (pattern: RegExp): number => lines.slice(0, start).findIndex((line) => pattern.test(line));
  const whole = (line: number, put: string) => ({ from: starts[line] ?? 0, to: starts[line + 1] ?? 0, text: put });
  const stale = state === "COMPLETE" ? -1 : lineAt(COMPLETE_MARK);
  let after = title?.line;
  const head = headLines(update.progress, statuses.length > 0).map(([pattern, line]) => {
    const old = lineAt(pattern);
    if (old >= 0) after = old;
    if (old >= 0) return whole(old, `${line}\n`);
    if (after === undefined) return insertion(starts[start] ?? 0, `${line}\n\n`);
    return insertion(starts[after + 1] ?? 0, `${pattern === COMPLETE_MARK ? "" : "\n"}${line}\n`);
  });
  const unmarked = stale < 0 ? [] : [whole(stale, "")];
  return [...head, ...unmarked, ...statuses, ...reportSplices(text, sections, starts, update)];
}

/** Throws if the text is no plan. With `isAscii`, every other character is written as an escape. */
export function withProgress(original: string, name: string, progress: Progress, isAscii = false): string {
  const before = parsePlan(original, name);
  if (!before.plan) throw new Error(before.violations[0]?.message);
  const bom = original.startsWith("\ufeff") ? "\ufeff" : "";
  const rest = original.slice(bom.length);
  const ended = /[\r\n]$/.test(rest) ? rest : rest + (/\r\n?|\n/.exec(rest)?.[0] ?? "\n");
  const update = { progress, changes: changesTo(before, progress), writer: new YamlWriter(isAscii), before };
  const changed = applySplices(ended, (isMarkdown(name) ? inMarkdown : inYaml)(normalise(ended), update));
  if (changed === ended) return original;
  const after = parsePlan(changed, name);
  // A YAML anchor can tie a key that is written here to one that must not change.
  if (!isDeepStrictEqual(after.plan, before.plan))
    throw new Error(
      `Writing the progress would change what ${basename(name)} says. Write its state and reports without anchors.`,
    );
  return bom + changed;
}

/** A code page cannot hold all that an agent may write. */
const isCodePage = (file: UserFile): boolean => file.encode("é").length === 1;

export function recordProgress(path: string, progress: Progress): void {
  const target = targetOf(path);
  try {
    const file = readUserFile(target);
    if (file.text === undefined) throw new Error("There is no such file.");
    const text = withProgress(file.text, path, progress, isCodePage(file));
    if (text === file.text) return;
    checkWritable(target);
    replaceFile(target, (draft) => writeDraft(draft, target, file.encode(text)));
  } catch (error) {
    throw new Error(`Cannot record the progress in ${path}, which is left as it was. ${reasonOf(error)}`, {
      cause: error,
    });
  }
}
