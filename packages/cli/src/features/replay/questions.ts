// The flags of `replay` that ask a question or choose a form.
import type { Limit } from "@escouade/engine/core";
import type { ReplayRequest } from "@escouade/engine/runtime";
import type { Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { momentOf } from "../../shell/arguments/when.ts";

const QUESTIONS = ["at", "compare", "what-if", "explain", "figure"];
const CLASHES: readonly (readonly [flag: string, others: readonly string[], why: string])[] = [
  ["markdown", ["json", "csv"], "choose one form"],
  ["csv", ["json"], "choose one form"],
  ["html", ["markdown", "csv"], "choose one form"],
  ["html", [...QUESTIONS, "by"], "the page does not show that answer"],
  ["csv", QUESTIONS, "the CSV holds only stays, pieces of work or turns"],
  ["by", [...QUESTIONS, "markdown"], "ask for the groups apart"],
  ["at", ["since", "until"], "--at counts all that had happened by then"],
  ["at", ["compare", "what-if"], "that question is about the whole of the work"],
  ["everyone", QUESTIONS, "ask that on the machine that did the work"],
  ["everyone", ["private"], "private projects never leave their machine"],
  ["everyone", ["demo"], "the demo has no team"],
];

const LIMITS: readonly (readonly [Limit["kind"], RegExp])[] = [
  ["usd", /^(?:usd=\$?|\$)(\d{1,9}|\d{0,9}\.\d+)$|^(\d{1,9}|\d{0,9}\.\d+) ?(?:usd|\$)$/],
  ["returns", /^returns?=(\d{1,6})$|^(\d{1,6}) ?returns?$/],
  ["rounds", /^rounds?=(\d{1,6})$|^(\d{1,6}) ?rounds?$/],
];

function limitOf(typed: string): Limit {
  for (const [kind, pattern] of LIMITS) {
    const amount = Number(pattern.exec(typed.trim().toLowerCase())?.slice(1).join(""));
    if (kind === "usd" ? amount > 0 : amount >= 0) return { kind, amount };
  }
  throw new UsageError(
    `--what-if takes dollars above 0 or a number of rounds or returns, not "${typed}". Write usd=20, rounds=3 or returns=2. A shell needs quotes around '$20'.`,
  );
}

export function refuseClashes(input: Input): void {
  for (const [flag, others, why] of CLASHES) {
    const other = input.has(flag) ? others.find((one) => input.has(one)) : undefined;
    if (other) throw new UsageError(`--${flag} cannot go with --${other}: ${why}.`);
  }
  if (!input.has("csv") || !input.has("by")) return;
  if (input.value("by") !== "work")
    throw new UsageError("--csv cannot go with --by, but for --by work: its rows are stays, pieces of work or turns.");
  if (input.has("turns")) throw new UsageError("--csv takes --by work or --turns: choose one kind of row.");
}

export function questionsOf(input: Input, now: Date): Pick<ReplayRequest, "at" | "compare" | "caps" | "figure"> {
  refuseClashes(input);
  const at = input.value("at");
  return {
    at: at === undefined ? undefined : momentOf(at, now),
    compare: input.has("compare"),
    caps: input.values("what-if").map(limitOf),
    figure: input.value("figure") ?? (input.has("explain") ? "cost" : undefined),
  };
}

export const asksQuestion = (input: Input): boolean => QUESTIONS.some((flag) => input.has(flag));
