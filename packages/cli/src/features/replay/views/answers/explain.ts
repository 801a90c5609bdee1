// The lines behind a figure, the evidence of the findings, and what the figures leave out.
import {
  CAUSE_NAMES,
  type Explanation,
  groupBy,
  type Postmortem,
  percent,
  plural,
  rangesOf,
  shortId,
  sumBy,
  tokenCount,
  usd,
  type WorkView,
} from "@escouade/engine/core";
import { figure } from "../../../../shell/terminal/table.ts";
import { clock, tokens } from "../../../../shell/views/figures.ts";
import { type Block, grid, omitted, type Passage } from "../passage.ts";
import { heaviest } from "../tables.ts";

const MAX_LINES = 20;
const MAX_FINDINGS = 5;
const MAX_EVIDENCE = 3;

/** A request often costs less than a cent. */
const price = (amount: number | null): string => (amount === null ? "?" : `$${amount.toFixed(5)}`);

function lineBlocks({ lines, differenceUsd }: Explanation): Block[] {
  const shown = heaviest(lines, MAX_LINES, ({ costUsd }) => costUsd ?? 0);
  const rest = lines.filter((line) => !shown.includes(line));
  const cheaper = rest.filter(({ costUsd }) => costUsd !== null);
  const unpriced = rest.length - cheaper.length;
  return [
    ...[...groupBy(shown, ({ file }) => file)].flatMap(([file, own]) => [
      { file },
      ...grid(own, [
        figure("line", ({ line }) => `:${line}`),
        figure("time", ({ at }) => (at === null ? "?" : clock(at))),
        { title: "model", text: ({ model }) => model ?? "?" },
        { title: "sub-agent", text: ({ subagent }) => subagent ?? "" },
        figure("tokens", (line) => tokens(tokenCount(line.tokens))),
        figure("out", (line) => tokens(line.tokens.output)),
        figure("price", ({ costUsd, isEstimate }) => `${isEstimate ? "~" : ""}${price(costUsd)}`),
      ]),
    ]),
    ...(cheaper.length > 0
      ? [`And ${price(sumBy(cheaper, "costUsd"))} in ${plural(cheaper.length, "cheaper line")}, listed by --json.`]
      : []),
    ...(unpriced > 0 ? [`And ${plural(unpriced, "line")} with no price, listed by --json.`] : []),
    ...(differenceUsd < 0 ? [`Less ${price(-differenceUsd)}, which it would have cost in any case.`] : []),
    ...(differenceUsd > 0 ? [`And ${price(differenceUsd)} that no one line shows.`] : []),
  ];
}

function coverageLine({ coverage: { unpriced, unseen, outside } }: Postmortem): string {
  const beyond = outside === null ? "" : `, and ${percent(outside, 1)} of the cost is outside any step`;
  return `In all, ${percent(unpriced, 1)} of the requests are unpriced, ${percent(unseen, 1)} of the stays have unseen usage${beyond}.`;
}

export function signalsPassage({ rounds }: WorkView): Passage {
  const blocks = rounds.flatMap(({ cause, turns, costUsd, evidence }, index): Block[] => [
    `Round ${index + 1}, ${CAUSE_NAMES[cause].one}: ${usd(costUsd)} in ${turns.length === 1 ? "turn" : "turns"} ${rangesOf(turns)}.`,
    evidence,
  ]);
  return {
    title: "What marked each round",
    blocks: blocks.length > 0 ? blocks : ["No turn of it is marked as rework."],
  };
}

export function explainPassages(explanation: Explanation, postmortem: Postmortem): Passage[] {
  const { kind, name, costUsd, lines } = explanation;
  const titles = {
    cost: "The cost",
    rework: "The rework",
    outside: "The cost outside any step",
    step: `The cost of ${name}`,
    stay: `The cost of stay ${shortId(name)}`,
    finding: `The cost of ${name}`,
  };
  const findings = postmortem.findings.filter((one) => kind !== "finding" || one.kind === name);
  const proofs = findings
    .slice(0, MAX_FINDINGS)
    .flatMap(({ kind: own, message, evidence }): Block[] => [
      `${own}: ${message}`,
      ...evidence.slice(0, MAX_EVIDENCE),
      ...omitted(evidence.length - MAX_EVIDENCE),
    ]);
  const amount = costUsd === null ? " is not known" : `: ${price(costUsd)}, from ${plural(lines.length, "line")}`;
  return [
    { title: titles[kind] + amount, blocks: [...lineBlocks(explanation), coverageLine(postmortem)] },
    ...(proofs.length > 0
      ? [{ title: "Evidence", blocks: [...proofs, ...omitted(findings.length - MAX_FINDINGS)] }]
      : []),
  ];
}
