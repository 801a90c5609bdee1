import { dollars, plural, printable } from "@escouade/engine/core";
import type { CheckedAnswer, Offer, Refiner, RefineTask } from "@escouade/engine/runtime";
import { INDENT } from "../../shell/views/blocks.ts";

const MAX_FILES = 10;
const MAX_REFUSALS = 20;

const listed = (lines: readonly string[], most: number, rest: string): string[] =>
  [...lines.slice(0, most), ...(lines.length > most ? [`and ${lines.length - most} more, which ${rest}`] : [])].map(
    (line) => INDENT + line,
  );

export const promptView = (prompt: string): string[] => prompt.trimEnd().split("\n").map(printable);

export function offerView({ holds, files, cuts }: RefineTask, offer: Offer): string[] {
  const { label, model, bytes, estimatedUsd, isModelPriced, maxUsd, isPrivate, caveats } = offer;
  const price = isModelPriced ? `at the price of ${model}` : "at a mid-range model's price";
  return [
    `This sends ${holds} (${plural(bytes, "byte")}) to ${label}, and so to its model's provider.`,
    ...listed(files, MAX_FILES, "--prompt shows"),
    ...cuts,
    ...(isPrivate ? ["This project is private. The agent's session will be private too."] : []),
    `Estimated cost: about ${dollars(estimatedUsd)}, ${price}. The agent is stopped at ${dollars(maxUsd)} (--max-usd).`,
    "It may read files, but may not change the project or run commands.",
    ...caveats,
  ].map(printable);
}

export function differenceView(
  subject: Refiner["subject"],
  { changes, refused }: Omit<CheckedAnswer, "keep">,
  isKept: boolean,
  costUsd: number | null,
): string[] {
  const refusals = refused.map(({ what, why }) => `${what}: ${why}`);
  const fate = isKept
    ? `Kept as a model's corrections. \`escouade refine ${subject} --drop\` drops them.`
    : "Nothing was kept, since this is a dry run.";
  return [
    changes.length === 0 ? "The answer changes nothing that the rules found." : "The answer changes this:",
    ...changes.map((line) => INDENT + line),
    ...(refused.length === 0 ? [] : ["", "Refused:", ...listed(refusals, MAX_REFUSALS, "--json lists")]),
    ...(changes.length === 0 ? [] : ["", fate]),
    ...(costUsd === null ? [] : [`The agent cost ${dollars(costUsd)}.`]),
  ].map(printable);
}
