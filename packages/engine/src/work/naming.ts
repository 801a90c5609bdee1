// What a piece is called. Never by a prompt's words.
import type { Common } from "./common.ts";
import type { NameSource } from "./document.ts";
import type { Subject } from "./subjects.ts";
import { type Turn, workBranchOf } from "./turn.ts";

/** `feat(cart): ` says what kind of change it is, and not which. */
const KIND_OF_CHANGE = /^[^\p{L}\p{N}]{0,4}[a-z]{2,10}(?:\([^)]{0,40}\))?!?: */u;
const DATE = /^\d{4}-\d\d-\d\d[-_]/;

export interface Name {
  readonly name: string;
  readonly namedBy: NameSource;
}

export function nameOf(turns: readonly Turn[], common: Common): Name {
  const acts = turns.flatMap((turn) => turn.acts).filter(({ failed }) => !failed);
  const titleOf = (kind: string): string | undefined =>
    acts.find((act) => act.kind === kind && act.title)?.title?.replace(KIND_OF_CHANGE, "");
  const subject = (kind: Subject["kind"]): string | undefined =>
    turns.flatMap(({ subjects }) => subjects).find((one) => one.kind === kind)?.name;
  // A harness titles a session by its first request.
  const titled = turns.find(({ session, index }) => index === 0 && session.title !== null && !session.isTitleQuoted);
  const branches = [...turns.map(workBranchOf), ...turns.map(({ branch }) => branch)];
  const [ticket, request, file] = [subject("ticket"), subject("pull-request"), turns.flatMap(({ files }) => files)[0]];
  const described = (text: string | undefined): string | undefined =>
    ticket === undefined || text === undefined || text.includes(ticket) ? (text ?? ticket) : `${ticket} ${text}`;
  const [title, commit, branch] = [
    titled?.session.title ?? undefined,
    titleOf("commit"),
    branches.find((name) => name && !common.isBranch(name)) ?? undefined,
  ];
  const names: [NameSource, string | undefined][] = [
    ["pull-request", titleOf("open-pull-request")],
    ["plan", subject("plan") ?? subject("document")?.replace(DATE, "")],
    ["ticket", ticket && described(title ?? commit ?? branch)],
    ["title", title],
    ["commit", commit],
    ["branch", branch],
    ["pull-request", request && `PR ${request}`],
    ["file", file?.split("/").slice(-2).join("/")],
    ["command", turns.flatMap(({ command }) => (command === null ? [] : `/${command}`))[0]],
  ];
  const [namedBy = "none", name = `session ${turns[0]?.session.id.slice(0, 8)}`] = names.find(([, text]) => text) ?? [];
  return { name, namedBy };
}
