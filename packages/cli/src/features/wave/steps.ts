// The commands that show a run, and those that steer its agents.
import { realpathSync } from "node:fs";
import { printable } from "@escouade/engine/core";
import {
  answerPlanGate,
  type Caller,
  directPlan,
  findPlan,
  notePlanLook,
  type PlanCommand,
  type PlanStream,
  planStatusOf,
  statOf,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler, Input, Outcome } from "../../shell/arguments/command.ts";
import { type Action, asCaller } from "../../shell/caller.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { ended, following } from "./lead.ts";
import { statusView } from "./view.ts";

const FOLLOW = "`escouade wave run` follows it.";

function onPlan(
  input: Input,
  action: (caller: Caller, stream: PlanStream) => Action<Outcome>,
  name = input.value("plan"),
) {
  const names = name === undefined ? [] : [name, ...(statOf(name) ? [realpathSync.native(name)] : [])];
  return asCaller(input, (caller) => Effect.flatMap(findPlan(caller, ...names), (stream) => action(caller, stream)));
}

const ordering = (input: Input, command: PlanCommand, words: string) =>
  onPlan(input, (caller, stream) =>
    Effect.map(directPlan(caller, stream, command), () => ({
      json: planStatusOf(stream.state),
      text: () => [`${printable(words)} ${FOLLOW}`],
    })),
  );

export const statusCommand: Handler = (input) =>
  onPlan(
    input,
    (caller, stream) => {
      const status = planStatusOf(stream.state);
      return Effect.as(notePlanLook(caller, stream), {
        json: status,
        text: () => statusView(status, screenOf(process.stdout, process.env)),
      });
    },
    input.operands[0],
  );

export const sendCommand: Handler = (input) => {
  const [seat = "", text = ""] = input.operands;
  return ordering(input, { type: "send", seat, text }, `The message is on its way to ${seat}.`);
};

export const redirectCommand: Handler = (input) => {
  const [seat = "", text = ""] = input.operands;
  return ordering(input, { type: "redirect", seat, text }, `${seat} is redirected.`);
};

export const replaceCommand: Handler = (input) => {
  const [seat = ""] = input.operands;
  const harness = input.value("harness");
  const model = input.value("model");
  return ordering(input, { type: "replace", seat, harness, model }, `A fresh agent takes over from ${seat}.`);
};

export const acceptCommand: Handler = (input) => {
  const [seat = ""] = input.operands;
  return ordering(input, { type: "accept", seat }, `${seat}'s branch is accepted as it stands.`);
};

const answering =
  (granted: boolean): Handler =>
  (input) =>
    onPlan(input, (caller, stream) =>
      Effect.map(
        answerPlanGate(caller, stream, { seat: input.operands[0], named: input.operands[1] }, granted),
        (gate) => ({
          json: gate,
          text: () => [printable(`${granted ? "Approved" : "Denied"} for ${gate.agent}: ${gate.action}`), FOLLOW],
        }),
      ),
    );
export const approveCommand = answering(true);
export const denyCommand = answering(false);

export const abandonCommand: Handler = (input) =>
  onPlan(
    input,
    Effect.fnUntraced(function* (caller, stream) {
      yield* directPlan(caller, stream, { type: "abandon", discards: input.has("discard") });
      yield* following(stream, undefined, "The run is still being stopped.");
      return ended(stream, "abandoned");
    }),
    input.operands[0],
  );
