// The lines behind a figure, the evidence of the findings, and what the figures leave out.
import { type Explanation, groupBy, type Postmortem, type PricedLine, plural, tokenCount } from "@escouade/engine/core";
import { clock, percent, tokens } from "../../../../shell/views/figures.ts";
import { type Block, grid, omitted, type Passage, shortId } from "./passage.ts";

const MAX_LINES = 20;
const MAX_FINDINGS = 5;
const MAX_EVIDENCE = 3;

/** A request often costs less than a cent. */
const price = (usd: number | null): string => (usd === null ? "?" : `$${usd.toFixed(5)}`);
const sumOf = (lines: readonly PricedLine[]): number => lines.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);

function lineBlocks({ lines, differenceUsd }: Explanation): Block[] {
  const costliest = new Set(
    lines.toSorted((one, other) => (other.costUsd ?? 0) - (one.costUsd ?? 0)).slice(0, MAX_LINES),
  );
  const shown = lines.filter((line) => costliest.has(line));
  const rest = lines.filter((line) => !costliest.has(line));
  const cheaper = rest.filter(({ costUsd }) => costUsd !== null);
  const unpriced = rest.length - cheaper.length;
  return [
    ...[...groupBy(shown, ({ file }) => file)].flatMap(([file, own]) => [
      { file },
      ...grid(
        own,
        {
          line: ({ line }) => `:${line}`,
          time: ({ at }) => (at === null ? "?" : clock(at)),
          model: ({ model }) => model ?? "?",
          "sub-agent": ({ subagent }) => subagent ?? "",
          tokens: (line) => tokens(tokenCount(line.tokens)),
          out: (line) => tokens(line.tokens.output),
          price: ({ costUsd, isEstimate }) => `${isEstimate ? "~" : ""}${price(costUsd)}`,
        },
        ["line", "time", "tokens", "out", "price"],
      ),
    ]),
    ...(cheaper.length > 0
      ? [`And ${price(sumOf(cheaper))} in ${plural(cheaper.length, "cheaper line")}, listed by --json.`]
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
  const figure = costUsd === null ? " is not known" : `: ${price(costUsd)}, from ${plural(lines.length, "line")}`;
  return [
    { title: titles[kind] + figure, blocks: [...lineBlocks(explanation), coverageLine(postmortem)] },
    ...(proofs.length > 0
      ? [{ title: "Evidence", blocks: [...proofs, ...omitted(findings.length - MAX_FINDINGS)] }]
      : []),
  ];
}
