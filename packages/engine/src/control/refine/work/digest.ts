// Writes a batch of turns for a model to read: their facts, the start of their words, and the present guess.
import { getOrCreate } from "../../../base/collections.ts";
import { openingOf } from "../../../base/text/excerpt.ts";
import type { TurnAct } from "../../../domain/stay/turn-log.ts";
import type { Piece } from "../../../domain/work/fold.ts";
import type { WorkTurn } from "../../../domain/work/turn.ts";
import { PieceIndex } from "../../../projections/postmortem/turn-costs.ts";
import type { Batch } from "./batch.ts";
import type { Words } from "./words.ts";

const FILES_SHOWN = 3;
const NAME_LENGTH = 70;
const FACTS_LENGTH = 320;

const short = (text: string | undefined): string => openingOf(text ?? "", NAME_LENGTH) ?? "";

function actWords({ kind, failed, pullRequests = [], ticket, title, branch }: TurnAct): string {
  const about = [...pullRequests.map((number) => `#${number}`), ticket, branch, title && JSON.stringify(short(title))];
  return [kind, ...about, failed && "(failed)"].filter(Boolean).join(" ");
}

function factsOf({ files, acts, plan, command }: WorkTurn): string {
  const names = files.slice(0, FILES_SHOWN).map((file) => short(file.split("/").slice(-2).join("/")));
  const more = files.length > FILES_SHOWN ? ` +${files.length - FILES_SHOWN}` : "";
  const facts = [
    command !== null && `under /${command}`,
    plan && `plan ${JSON.stringify(short(plan.title))}`,
    files.length > 0 && `edit ${names.join(" ")}${more}`,
    ...new Set(acts.filter(({ kind }) => kind !== "edit").map(actWords)),
  ];
  return openingOf(facts.filter(Boolean).join("; "), FACTS_LENGTH) ?? "";
}

/** No word of a conversation can begin a line, so none can pass for a turn or for the task. */
export function digestOf({ turns }: Batch, words: ReadonlyMap<string, Words>, pieces: readonly Piece[]): string {
  const index = new PieceIndex(pieces);
  const labels = new Map<Piece, string>();
  const guessAt = ({ id }: WorkTurn): string => {
    const place = index.ofTurn(id);
    if (!place) return "none";
    const label = getOrCreate(labels, place.piece, () => `P${labels.size + 1}`);
    return [label, place.piece.rework.get(place.turn)?.cause].filter(Boolean).join(" ");
  };
  const lines = turns.flatMap((turn, place) => {
    const before = turns[place - 1]?.session === turn.session ? turns[place - 1] : undefined;
    const { prompt, reply } = words.get(turn.id) ?? {};
    const time = turn.at !== null && new Date(turn.at).toISOString().slice(0, 16).replace("T", " ");
    const branch = turn.branch !== null && turn.branch !== before?.branch && `on ${short(turn.branch)}`;
    const typed = turn.typed && `/${turn.typed.name} ${turn.typed.args}`;
    const kinds = turn.cues?.length ? `(no words; kind: ${turn.cues.join(", ")})` : "(no words)";
    const image = prompt !== undefined && turn.cues?.includes("image") ? " (with an image)" : "";
    const facts = factsOf(turn);
    return [
      !before && `\n== session${turn.index > 0 ? ", begun earlier" : ""}`,
      [`[${place + 1}]`, time, branch, `guess: ${guessAt(turn)}`].filter(Boolean).join(" "),
      ` person: ${prompt ?? (typed ? short(typed) : kinds)}${image}`,
      facts && ` did: ${facts}`,
      reply && ` agent: ${reply}`,
    ].filter(Boolean);
  });
  return lines.join("\n").trim();
}
