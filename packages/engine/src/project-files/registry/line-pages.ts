// The three files that only grow, with one line for each entry.
import { LEAD, type SquadState } from "../../domain/squad/state.ts";
import { timeOf } from "./clock.ts";
import { oneLine, page, prose } from "./markup.ts";

/** The tally shows only the start of a message. The whole text goes to the receiver alone. */
const PURPOSE_WORDS = 8;
const PURPOSE_LENGTH = 80;

export interface PageEntry {
  readonly text: string;
  /** Undefined if the entry is shown in another file. */
  readonly line: string | undefined;
}

interface LinePage {
  readonly title: string;
  /** An entry's index never changes. */
  entriesOf(squad: SquadState): PageEntry[];
}

const lineOf = (squad: SquadState, at: number, who: string, text: string): string =>
  `- ${timeOf(squad, at)} ${prose(who)} — ${prose(text)}`;

function purposeOf(text: string): string {
  const whole = oneLine(text);
  const start = [...whole.split(" ", PURPOSE_WORDS).join(" ")].slice(0, PURPOSE_LENGTH).join("");
  return start === whole ? whole : `${start}…`;
}

export const LINE_PAGES = {
  "inbox.md": {
    title: "Inbox",
    entriesOf: (squad) =>
      squad.messages.map(({ at, from, to, text, kind }) => {
        const labelled = kind === "note" || text.toLowerCase().startsWith(`${kind}:`) ? text : `${kind}: ${text}`;
        return { text, line: to === LEAD ? lineOf(squad, at, from, labelled) : undefined };
      }),
  },
  "msg-log.md": {
    title: "Message tally",
    entriesOf: (squad) =>
      squad.messages.map(({ at, from, to, text }) => ({
        text,
        line: to === LEAD ? undefined : lineOf(squad, at, `${from} → ${to}`, purposeOf(text)),
      })),
  },
  "log.md": {
    title: "Decision log",
    entriesOf: (squad) => squad.log.map(({ at, by, text }) => ({ text, line: lineOf(squad, at, by, text) })),
  },
} satisfies Record<string, LinePage>;

export type LineFile = keyof typeof LINE_PAGES;

export const isLineFile = (file: string): file is LineFile => Object.hasOwn(LINE_PAGES, file);

export const linePage = (squad: SquadState, { title, entriesOf }: LinePage): string =>
  page(title, ["", ...entriesOf(squad).flatMap(({ line }) => line ?? [])]);
