import { planning } from "@escouade/engine/runtime";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Handler, Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { charterOf, ordering } from "./lead.ts";

/** Picks the flags that were given, so that the other fields keep their values. */
function given<Text extends string, List extends string>(input: Input, texts: readonly Text[], lists: readonly List[]) {
  const entries = [
    ...texts.map((flag) => [flag, input.value(flag)] as const),
    ...lists.map((flag) => [flag, input.values(flag)] as const),
  ];
  return Object.fromEntries(entries.filter(([flag]) => input.has(flag))) as Partial<
    Record<Text, string> & Record<List, string[]>
  >;
}

export const addCommand: Handler = (input) => {
  const [name = ""] = input.operands;
  const charter = charterOf(input);
  const teammate = {
    name,
    archetype: "implementer",
    ...given(input, ["archetype", "harness", "model"], ["owns"]),
    ...(charter === undefined ? {} : { charter }),
  };
  return ordering(input, (caller, stream) => planning.addTeammate(caller, stream, teammate));
};

export const taskCommand: Handler = (input) => {
  const fields = given(input, ["title", "details", "owner", "check", "review"], ["produces", "after"]);
  if (Object.keys(fields).length === 0) throw new UsageError("Say what the task is to be, as with --title or --owner.");
  return ordering(input, (caller, stream) =>
    planning.planTask(caller, stream, { id: input.operands[0] ?? "", ...fields }),
  );
};

export const ownCommand: Handler = (input) => {
  const [name = "", ...globs] = input.operands;
  return ordering(input, (caller, stream) => planning.setOwnership(caller, stream, name, globs));
};

export const budgetCommand: Handler = (input) => {
  const usd = amountOf(input, "max-usd");
  const messages = amountOf(input, "messages");
  if (usd === undefined && messages === undefined) throw new UsageError("Give --max-usd or --messages.");
  if (!Number.isInteger(messages ?? 0)) throw new UsageError(`--messages takes a whole number, not ${messages}.`);
  return ordering(
    input,
    (caller, stream) => planning.setBudget(caller, stream, { usd, messages }),
    "The budget is changed.",
  );
};
