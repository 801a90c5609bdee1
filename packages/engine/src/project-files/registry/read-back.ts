// Reads back a registry file that someone else has written to.
import { plainText } from "../../harness/kit/plain-text.ts";
import { readAppended } from "./appended.ts";
import type { SyncContext } from "./context.ts";
import { FileEdit } from "./edit.ts";
import { decodeEdit, digestOf, type RegistryFolder } from "./folder.ts";
import { isLineFile } from "./line-pages.ts";
import { readMissionEdit } from "./mission-edit.ts";
import { missionPage } from "./mission-page.ts";
import { closestTo, type EditableFile, isEditable, revisionIn } from "./revision.ts";
import { readTasksEdit } from "./tasks-edit.ts";
import { tasksPage } from "./tasks-page.ts";

const SHOWN_PROBLEMS = 3;
const PROBLEM_LENGTH = 400;

const EDITABLE = {
  "mission.md": { pageOf: missionPage, read: readMissionEdit },
  "tasks.md": { pageOf: tasksPage, read: readTasksEdit },
};

function readEdit(file: EditableFile, saved: string, context: SyncContext): string[] {
  const { pageOf, read } = EDITABLE[file];
  const known = context.ledger.of(file).revisions;
  const revision = revisionIn(saved) ?? closestTo(saved, known, context.ledger);
  const seen = revision && context.ledger.revision(revision);
  if (!seen) return ["the revision that it was made on is no longer known. Make it again on this one"];
  const texts = { seen: plainText(seen), saved, now: plainText(pageOf(context.current())) };
  const edit = new FileEdit(file, revision, texts, context);
  read(edit);
  edit.refuseUnread();
  return edit.problems;
}

function problemsWith(file: string, text: string, context: SyncContext): string[] {
  if (!context.ledger.knows(file)) return ["it was there before the squad wrote it"];
  if (isLineFile(file)) return readAppended(file, text, context);
  if (isEditable(file)) return readEdit(file, plainText(text), context);
  const isOnlyResaved = context.ledger.of(file).written.includes(digestOf(Buffer.from(`${text.trimEnd()}\n`)));
  return isOnlyResaved ? [] : ["this file is written from the journal, and is not read back"];
}

export function logCopy(file: string, copy: string, problems: string[], { current, submit }: SyncContext): void {
  // After a crash the same edit is met again, and it is logged only once.
  if (current().log.some((entry) => entry.text.includes(copy))) return;
  const reasons = problems.map((problem) => problem.slice(0, PROBLEM_LENGTH).replace(/\.$/, ""));
  const more = reasons.splice(SHOWN_PROBLEMS).length;
  const text = `an edit to ${file} is kept as ${copy}: ${reasons.join("; ")}${more > 0 ? `; and ${more} more` : ""}`;
  submit({ is: "file", file, name: null }, { type: "log", text });
}

/** Afterwards the file may be replaced: all that it held is in the journal, or in a copy beside it. */
export function readBack(folder: RegistryFolder, file: string, bytes: Buffer, context: SyncContext): void {
  const text = decodeEdit(bytes);
  const problems = text.trim() === "" ? [] : problemsWith(file, text, context);
  if (problems.length > 0) logCopy(file, folder.keepCopy(file, bytes), problems, context);
}
