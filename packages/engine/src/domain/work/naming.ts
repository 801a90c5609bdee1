// Names a piece of work. A prompt's words are never used.
import { type CommonNames, isProse } from "./common.ts";
import { signalOf } from "./signals.ts";
import type { WorkSubject } from "./subjects.ts";
import { type WorkTurn, workBranchOf, works } from "./turn.ts";
import type { NameSource } from "./vocabulary.ts";

/** `feat(cart): ` says what kind of change it is, and not which. */
const KIND_OF_CHANGE = /^[^\p{L}\p{N}]{0,4}[a-z]{2,10}(?:\([^)]{0,40}\))?!?: */u;
const DATE = /^\d{4}-\d\d-\d\d[-_]/;

export interface PieceName {
  readonly name: string;
  readonly namedBy: NameSource;
}

const titleAmong = (turns: readonly WorkTurn[], kind: "commit" | "open-pull-request"): string | undefined =>
  turns
    .flatMap(({ acts }) => acts)
    .find((act) => act.kind === kind && act.title && !act.failed)
    ?.title?.replace(KIND_OF_CHANGE, "");

const subjectAmong = (turns: readonly WorkTurn[], kind: WorkSubject["kind"]): string | undefined =>
  turns.flatMap(({ subjects }) => subjects).find((one) => one.kind === kind)?.name;

const upTo = (turns: readonly WorkTurn[], test: (turn: WorkTurn) => boolean): readonly WorkTurn[] =>
  turns.slice(0, turns.findIndex(test) + 1 || turns.length);

export function nameOf(turns: readonly WorkTurn[], common: CommonNames): PieceName {
  // A plan or a ticket that comes up once the code is being written is about a part of it.
  const opening = upTo(turns, ({ files }) => !files.every(isProse));
  const ticket = subjectAmong(upTo(turns, works), "ticket");
  // A harness titles a session by its first request.
  const { title = null } =
    turns.find(({ session, index }) => index === 0 && session.title && !session.isTitleQuoted)?.session ?? {};
  const branch = [...turns.map(workBranchOf), ...turns.map((turn) => turn.branch)].find(
    (name) => name && !common.isBranch(name),
  );
  // Where the history begins with a repair, its first commit says less than its branch.
  const commit = branch && upTo(turns, works).some(signalOf) ? undefined : titleAmong(turns, "commit");
  const about = title ?? commit ?? branch;
  const request = subjectAmong(turns, "pull-request");
  const names: [NameSource, string | null | undefined][] = [
    ["pull-request", titleAmong(turns, "open-pull-request")],
    ["plan", subjectAmong(opening, "plan") ?? subjectAmong(opening, "document")?.replace(DATE, "")],
    ["ticket", ticket && (about?.toUpperCase().includes(ticket) ? about : `${ticket} ${about ?? ""}`.trim())],
    ["title", title],
    ["commit", commit],
    ["branch", branch],
    ["plan", subjectAmong(turns, "plan")],
    ["pull-request", request && `PR ${request}`],
    [
      "file",
      turns
        .flatMap(({ files }) => files)[0]
        ?.split("/")
        .slice(-2)
        .join("/"),
    ],
    ["command", turns.flatMap(({ command }) => (command === null ? [] : `/${command}`))[0]],
  ];
  const [namedBy = "none", name] = names.find(([, text]) => text) ?? [];
  return { name: name ?? `session ${turns[0]?.session.id.slice(0, 8)}`, namedBy };
}
