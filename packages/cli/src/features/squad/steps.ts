import { printable } from "@escouade/engine/core";
import { type SquadStatus, statusOf, verbs } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Handler, Outcome } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { charterOf, ended, following, lookingAt, onSquad, ordering } from "./lead.ts";
import { squadView } from "./view.ts";

const WAIT_SECONDS = 600;

const shown = (status: SquadStatus): Outcome => ({
  json: status,
  text: () => squadView(status, screenOf(process.stdout, process.env)),
});

export const statusCommand: Handler = (input) =>
  lookingAt(input, (_, { state: squad }) => Effect.succeed(shown(statusOf(squad))));

export const sweepCommand: Handler = (input) =>
  lookingAt(input, (caller, stream) =>
    Effect.map(verbs.sweep(caller, stream), (messages) => shown(statusOf(stream.state, messages))),
  );

export const waitCommand: Handler = (input) => {
  const timeoutMs = (amountOf(input, "timeout") ?? WAIT_SECONDS) * 1000;
  return lookingAt(input, (caller, stream) =>
    Effect.map(verbs.awaitNeed(caller, stream, { timeoutMs }), ({ messages, timedOut }) =>
      ended(statusOf(stream.state, messages), true, { timedOut }),
    ),
  );
};

export const sendCommand: Handler = (input) => {
  const [to = "", text = ""] = input.operands;
  const sent = `Sent. ${to} gets it with its next tool result or turn.`;
  return ordering(input, (caller, stream) => verbs.order(caller, stream, { type: "send", to, text }), sent);
};

export const logCommand: Handler = (input) =>
  ordering(
    input,
    (caller, stream) => verbs.order(caller, stream, { type: "log", text: input.operands[0] ?? "" }),
    "Logged.",
  );

export const takeOverCommand: Handler = (input) =>
  ordering(input, verbs.takeOver, "You lead the squad now. `escouade squad status` shows where it stands.");

const answering =
  (granted: boolean): Handler =>
  async (input) => {
    const answer = await onSquad(input, (caller, stream) => verbs.answer(caller, stream, input.operands[0], granted));
    return {
      json: { ...answer, granted },
      text: () => [`${granted ? "Approved" : "Denied"} ${answer.id}: ${printable(answer.what)}`],
    };
  };

export const approveCommand = answering(true);
export const denyCommand = answering(false);

export const rotateCommand: Handler = (input) => {
  const [name = ""] = input.operands;
  const rotation = {
    type: "rotate",
    name,
    reason: input.value("reason") ?? "the lead asked for it",
    tier: input.has("strong") ? "strong" : undefined,
    asksHandoff: !input.has("no-handoff"),
    charter: charterOf(input),
  } as const;
  return onSquad(input, (caller, stream) =>
    Effect.gen(function* () {
      const codename = stream.state.members.get(name)?.name ?? name;
      const isRotated = (): boolean => !stream.state.seats.get(codename)?.rotation;
      yield* following(stream, (patience) =>
        Effect.andThen(verbs.order(caller, stream, rotation), verbs.follow(stream, patience, isRotated)),
      );
      return ended(statusOf(stream.state), isRotated());
    }),
  );
};

export const dissolveCommand: Handler = (input) => {
  const request = { abort: input.has("abort"), reason: input.value("reason") };
  if (request.reason !== undefined && !request.abort) throw new UsageError("--reason goes with --abort.");
  return onSquad(input, (caller, stream) =>
    Effect.map(
      following(stream, (patience) => verbs.dissolve(caller, stream, request, patience)),
      () => ended(statusOf(stream.state), stream.state.phase === "dissolved"),
    ),
  );
};
