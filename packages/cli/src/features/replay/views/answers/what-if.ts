import {
  type CapOutcome,
  groupBy,
  longDuration,
  piecesOfWork,
  plural,
  shortId,
  total,
  usd,
  type WhatIf,
} from "@escouade/engine/core";
import { figure } from "../../../../shell/terminal/table.ts";
import { duration, moment } from "../../../../shell/views/figures.ts";
import { type Block, grid, type Passage } from "../passage.ts";
import { instant } from "./at.ts";

const called = ({ kind, id, name }: CapOutcome): string =>
  kind === "work" ? `"${name}"` : `${kind} ${shortId(id)}${name === "" ? "" : ` "${name}"`}`;

const money = (value: number | null): string => (value === null ? "an unknown sum" : usd(value));
const whatCame = (afterUsd: number | null, activeMs: number | null): string =>
  `After that came ${money(afterUsd)}${activeMs === null ? "" : ` and ${longDuration(activeMs)} of agent time`}`;

function oneHalt(halt: CapOutcome): Block[] {
  const { verdict, stop, doubt, costUsd } = halt;
  const doubts = doubt === null ? [] : [doubt];
  if (verdict === "unknown")
    return [`Whether and where it would have stopped ${called(halt)} cannot be told.`, ...doubts];
  if (!stop) return [`It would never have stopped ${called(halt)}, which cost ${money(costUsd)}.`, ...doubts];
  const { at, step, spentUsd, afterUsd, afterActiveMs, afterElapsedMs, evidence } = stop;
  return [
    `It would have stopped ${called(halt)}${step === null ? "" : ` at ${step}`}, on ${instant(at)}, with ${money(spentUsd)} spent.`,
    `${whatCame(afterUsd, afterActiveMs)}, over ${longDuration(afterElapsedMs)}.`,
    evidence,
    ...doubts,
  ];
}

function manyHalts(subjects: readonly CapOutcome[]): Block[] {
  const stopped = subjects.flatMap((halt) => (halt.stop ? { ...halt, stop: halt.stop } : []));
  const unknown = subjects.filter(({ verdict }) => verdict === "unknown").length;
  const partial = subjects.filter(({ verdict, doubt }) => verdict !== "unknown" && doubt !== null).length;
  const kinds = Array.from(
    groupBy(subjects, ({ kind }) => kind),
    ([kind, own]) => (kind === "work" ? piecesOfWork(own.length) : plural(own.length, kind)),
  );
  const after = total(stopped.map(({ stop }) => stop.afterUsd));
  const time = total(stopped.map(({ stop }) => stop.afterActiveMs));
  return [
    `Of ${kinds.join(", ")}, it would have stopped ${stopped.length || "none"}.`,
    ...(stopped.length > 0 ? [`${whatCame(after, time)}.`] : []),
    ...grid(stopped, [
      { title: "stopped", text: ({ kind, id, name }) => (name === "" ? `${kind} ${shortId(id)}` : name) },
      figure("id", ({ id }) => shortId(id)),
      { title: "at", text: ({ stop }) => stop.step ?? "" },
      figure("on", ({ stop }) => moment(stop.at)),
      figure("spent", ({ stop }) => usd(stop.spentUsd)),
      figure("after", ({ stop }) => usd(stop.afterUsd)),
      figure("active", ({ stop }) => duration(stop.afterActiveMs)),
    ]),
    ...(unknown > 0 ? [`For ${unknown} it cannot be told. --json says why.`] : []),
    ...(partial > 0 ? [`For ${partial}, a part of the usage is unseen or unpriced.`] : []),
  ];
}

export function whatIfPassage({ cap: { kind, amount }, subjects }: WhatIf): Passage {
  const [first] = subjects;
  const none =
    kind === "returns" ? "There is no run of a workflow here, so nothing went back." : "There is nothing here to stop.";
  return {
    title: `With a cap of ${kind === "usd" ? (amount < 0.01 ? `$${amount}` : usd(amount)) : plural(amount, kind === "rounds" ? "round" : "return")}`,
    blocks: !first ? [none] : subjects.length === 1 ? oneHalt(first) : manyHalts(subjects),
  };
}
