// What the messages of a run have in common.
import { SCAFFOLDING } from "./state.ts";

const MAX_LISTED = 10;

export function listOf(items: readonly string[]): string {
  const more = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** For a command that a person will paste. */
export const shellWord = (text: string): string =>
  /^[\w./:\\@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const short = (commit: string | null | undefined): string => commit?.slice(0, 7) ?? "nothing";

export const waveName = (wave: number | null): string => (wave === SCAFFOLDING ? "the scaffolds" : `wave ${wave}`);

const goOn = "`escouade wave run`";

export const waysOn = {
  goOn,
  again: (seat: string): string =>
    `${goOn} gives it another go, \`escouade wave redirect ${seat} TEXT\` tells it how, and \`escouade wave replace ${seat}\` brings in another agent.`,
  redirect: (seat: string): string => `\`escouade wave redirect ${seat} TEXT\` tells that agent`,
  accept: (seat: string): string => `\`escouade wave accept ${seat}\` takes the branch as it stands.`,
  replan: (path: string): string =>
    `Change the plan, or have the planner do it with \`escouade wave plan --revise ${shellWord(path)}\`. Then ${goOn}.`,
};
