import { relative, resolve } from "node:path";
import { printable } from "@escouade/engine/core";
import { type Caller, field, findSquad, runByRule, statusOf, verbs, writeMission } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler, Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { asCaller } from "../../shell/caller.ts";
import { warn } from "../../shell/terminal/warn.ts";
import { ended, following } from "./lead.ts";

const fieldingOf = (input: Input) => ({
  force: input.has("force"),
  second: input.has("second"),
  harness: input.value("harness"),
});

/** A path is typed from the current folder, which --project does not move. */
const pathOf = (input: Input, typed: string): string => (input.has("project") ? resolve(typed) : typed);

const run = Effect.fnUntraced(function* (input: Input, caller: Caller, mission: string | undefined) {
  const { stream, isNew, warnings } =
    mission === undefined
      ? { stream: yield* findSquad(caller, input.value("squad")), isNew: false, warnings: [] }
      : yield* field(caller, mission, { ...fieldingOf(input), lead: "rule" });
  const isPast = mission !== undefined && stream.state.phase === "dissolved";
  warn([
    ...warnings,
    ...(isPast ? ["This run ended while no command followed it. Run it again for a new squad."] : []),
  ]);
  yield* following(stream, (patience) => runByRule(caller, stream, isNew, patience), isNew ? 0 : undefined);
  const status = statusOf(stream.state);
  yield* verbs.noteLook(caller, stream);
  return ended(status, status.outcome === "complete", { warnings });
});

export const runCommand: Handler = async (input) => {
  const [typed] = input.operands;
  if (input.has("demo")) {
    const other = typed ?? ["squad", "harness", "project"].find((flag) => input.has(flag));
    if (other !== undefined)
      throw new UsageError(`--demo brings its own mission and project, so leave out ${typed ?? `--${other}`}.`);
    return (await import("./demo.ts")).playDemo(input);
  }
  if (typed !== undefined && input.has("squad")) throw new UsageError("Give MISSION or --squad, and not both.");
  return asCaller(input, (caller) => run(input, caller, typed && pathOf(input, typed)));
};

export const standUpCommand: Handler = (input) =>
  asCaller(input, (caller) =>
    Effect.gen(function* () {
      const fielding = { ...fieldingOf(input), lead: verbs.leadOf(caller) };
      const { stream, warnings } = yield* field(caller, pathOf(input, input.operands[0] ?? ""), fielding);
      warn(warnings);
      yield* following(stream, (patience) => verbs.awaitRun(stream, patience), 0);
      const status = statusOf(stream.state);
      return ended(status, status.phase !== "stand-up" && status.outcome !== "aborted", { warnings });
    }),
  );

export const initCommand: Handler = async (input) => {
  const name = (input.operands[0] ?? "mission").replace(/\.ya?ml$/, "");
  const path = await asCaller(input, (caller) => writeMission(caller, name));
  const shown = printable(relative(".", path));
  return { json: { path }, text: () => [`Wrote ${shown}. Edit it, then:`, `  escouade squad run ${shown}`] };
};
