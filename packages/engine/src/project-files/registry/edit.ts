// An edit to `tasks.md` or `mission.md`. Three readings are compared, a field at a time: the revision that the editor
// saw, what was saved, and the file as it would be now. Only a field that the editor changed is ever taken.
import { isDeepStrictEqual } from "node:util";
import { reasonOf } from "../../base/errors.ts";
import { digest } from "../../base/text/hash.ts";
import type { Command } from "../../domain/squad/command.ts";
import type { SquadState } from "../../domain/squad/state.ts";
import type { SyncContext } from "./context.ts";
import { linesOf } from "./lines.ts";
import type { EditableFile } from "./revision.ts";

export interface Sides<Value> {
  readonly seen: Value;
  readonly saved: Value;
  readonly now: Value;
}

export const eachSide = <From, To>({ seen, saved, now }: Sides<From>, read: (side: From) => To): Sides<To> => ({
  seen: read(seen),
  saved: read(saved),
  now: read(now),
});

interface EditRequest {
  readonly command: Command;
  /** The teammate that the command is made for, if the edit names one. */
  readonly name?: string;
}

export const asChange = (change: Extract<Command, { type: "change" }>["change"]): EditRequest => ({
  command: { type: "change", change },
});

/** The words of the file formats themselves, which `refuseUnread` must not report. */
const FORMAT_WORDS =
  "x owner unclaimed since done produces check review after details depends on blocked by owns nothing none no cap usd message messages";

const wordsIn = (text: string): string[] =>
  text
    .replace(/\b\d\d?:\d\d\b/g, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const textsIn = (value: unknown): string[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [String(value)];

const markOf = (value: unknown): string => digest(JSON.stringify(value ?? null));

export class FileEdit {
  readonly texts: Sides<string>;
  readonly problems: string[] = [];
  readonly #file: EditableFile;
  readonly #revision: string;
  readonly #context: SyncContext;
  readonly #understood = new Set(wordsIn(FORMAT_WORDS));

  constructor(file: EditableFile, revision: string, texts: Sides<string>, context: SyncContext) {
    this.#file = file;
    this.#revision = revision;
    this.texts = texts;
    this.#context = context;
  }

  get squad(): SquadState {
    return this.#context.current();
  }

  /** Records why a part of the edit is not taken. `refuseUnread` then does not report that part's words again. */
  refuse(problem: string, part?: unknown): void {
    this.problems.push(problem);
    this.#understand(part);
  }

  #understand(value: unknown): void {
    for (const word of textsIn(value ?? "").flatMap(wordsIn)) this.#understood.add(word);
  }

  /**
   * Submits one command for the fields of `subject` that the editor changed, unless there are none or they were taken
   * before: an editor that does not reload saves its earlier changes again. `commandFor` throws to refuse them.
   */
  take<Fields extends object>(
    subject: string,
    sides: Sides<Fields>,
    commandFor: (changes: Partial<Fields>) => EditRequest,
  ): void {
    const { ledger, submit } = this.#context;
    const { taken } = ledger.of(this.#file);
    const changes: Partial<Fields> = {};
    const marks: Record<string, string> = {};
    const clashes: string[] = [];
    for (const field of Object.keys(sides.saved) as (keyof Fields & string)[]) {
      const { seen, saved, now } = eachSide(sides, (side) => markOf(side[field]));
      const key = `${this.#revision} ${subject} ${field}`;
      if (saved === seen) continue;
      this.#understand(sides.saved[field]);
      if (saved === now) continue;
      if (now === seen || now === taken[key]) [changes[field], marks[key]] = [sides.saved[field], saved];
      else if (saved !== taken[key]) clashes.push(field);
    }
    if (clashes.length > 0) return this.refuse(`${subject}: its ${clashes.join(" and ")} had been changed meanwhile`);
    if (Object.entries(marks).every(([key, mark]) => taken[key] === mark)) return;
    let asked: EditRequest;
    try {
      asked = commandFor(changes);
    } catch (error) {
      return this.refuse(`${subject}: ${reasonOf(error)}`);
    }
    const { command, name = null } = asked;
    const isWaiting =
      command.type === "change" &&
      [...this.squad.edits.values()].some(({ change }) => isDeepStrictEqual(change, command.change));
    const refusal = isWaiting ? undefined : submit({ is: "file", file: this.#file, name }, command);
    if (refusal === undefined) ledger.note(this.#file, { taken: { ...taken, ...marks } }).save();
    else this.refuse(refusal);
  }

  /** Reports the lines with a new word that no field holds, which would otherwise be lost. Call it last. */
  refuseUnread(): void {
    const { seen, saved } = eachSide(this.texts, (text) => linesOf(text).map((line) => line.trim()));
    const before = new Set(seen);
    const after = new Set(saved);
    this.#understand(seen.filter((line) => !after.has(line)));
    for (const [index, line] of saved.entries())
      if (!before.has(line) && wordsIn(line).some((word) => !this.#understood.has(word)))
        this.problems.push(`line ${index + 1} could not be read as a change`);
  }
}
