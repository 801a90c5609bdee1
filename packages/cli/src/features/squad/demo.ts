// `squad run --demo`. Unlike a real squad, it does not outlive its command.
import { type Caller, field, runByRule, statusOf, verbs } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { onStage } from "../../demo/stage.ts";
import type { Input, Outcome } from "../../shell/arguments/command.ts";
import { ended, following } from "./lead.ts";

const ABORT = { abort: true, reason: "the demo was stopped" };

const play = Effect.fnUntraced(function* (caller: Caller, mission: string) {
  const { stream } = yield* field(caller, mission, { lead: "rule", force: false, second: false });
  yield* following(stream, (patience) => runByRule(caller, stream, true, patience), 0, "Stopping the demo.");
  if (stream.state.phase !== "dissolved") yield* verbs.dissolve(caller, stream, ABORT, { timeoutMs: 30_000 });
  const status = statusOf(stream.state);
  return ended(status, status.outcome === "complete", { warnings: [] });
});

export const playDemo = (input: Input): Promise<Outcome> => onStage(input, "squad", play);
