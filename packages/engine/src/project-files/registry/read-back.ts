// What becomes of a file that someone else has written to.
import { plainText } from "../../harness/kit/plain-text.ts";
import { readAppended } from "./appended.ts";
import type { Desk } from "./desk.ts";
import { Edit } from "./edit.ts";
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

function readEdit(file: EditableFile, saved: string, desk: Desk): string[] {
  const { pageOf, read } = EDITABLE[file];
  const known = desk.ledger.of(file).revisions;
  const revision = revisionIn(saved) ?? closestTo(saved, known, desk.ledger);
  const seen = revision && desk.ledger.revision(revision);
  if (!seen) return ["the revision that it was made on is no longer known. Make it again on this one"];
  const edit = new Edit(file, revision, { seen: plainText(seen), saved, now: plainText(pageOf(desk.current())) }, desk);
  read(edit);
  edit.refuseUnread();
  return edit.problems;
}

function problemsWith(file: string, text: string, desk: Desk): string[] {
  if (!desk.ledger.knows(file)) return ["it was there before the squad wrote it"];
  if (isLineFile(file)) return readAppended(file, text, desk);
  if (isEditable(file)) return readEdit(file, plainText(text), desk);
  const isOnlyResaved = desk.ledger.of(file).written.includes(digestOf(Buffer.from(`${text.trimEnd()}\n`)));
  return isOnlyResaved ? [] : ["this file is written from the journal, and is not read back"];
}

export function reportKept(file: string, kept: string, problems: readonly string[], { current, submit }: Desk): void {
  // After a crash, the same edit is met again.
  if (current().log.some((entry) => entry.text.includes(kept))) return;
  const reasons = problems.map((problem) => problem.slice(0, PROBLEM_LENGTH).replace(/\.$/, ""));
  const more = reasons.splice(SHOWN_PROBLEMS).length;
  const text = `an edit to ${file} is kept as ${kept}: ${reasons.join("; ")}${more > 0 ? `; and ${more} more` : ""}`;
  submit({ is: "file", file, name: null }, { type: "log", text });
}

/** After this, the file may be replaced: all that it held is in the journal, or kept beside it. */
export function readBack(folder: RegistryFolder, file: string, bytes: Buffer, desk: Desk): void {
  const text = decodeEdit(bytes);
  const problems = text.trim() === "" ? [] : problemsWith(file, text, desk);
  if (problems.length > 0) reportKept(file, folder.keep(file, bytes), problems, desk);
}
