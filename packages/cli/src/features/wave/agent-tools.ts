// The tools of a wave's agent. None takes the caller's name, and each answer brings the messages that wait.

import { about, Flag, Text, Texts } from "@escouade/engine/documents";
import { claimFrom, FailureType, type PlanCommand, serveWave } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { Name, optional } from "../../shell/mcp/arguments.ts";
import { Mail } from "../../shell/mcp/mail.ts";
import { type ToolContext, tool } from "../../shell/mcp/tool.ts";

const Deviation = Schema.Struct({
  description: about("What differs from the contract, exactly.", Name),
  downstream_action_required: optional("Whether others must change their work. By default, true.", Flag),
  affects: about("The ids of the agents that it concerns, in this wave or a later one.", Texts),
});

const ask = ({ as }: ToolContext, command?: PlanCommand) => as((caller) => serveWave(caller, command));

function claimOf(given: {
  readonly status: string;
  readonly interface_deviations?: readonly (typeof Deviation.Type)[];
}) {
  const deviations = given.interface_deviations?.map((one) => ({ downstream_action_required: true, ...one }));
  const claim = claimFrom({ ...given, interface_deviations: deviations ?? [] });
  if ("flaw" in claim) throw new Error(claim.flaw);
  return claim;
}

export const WAVE_AGENT_TOOLS = [
  tool({
    name: "wave_report",
    title: "Your completion report",
    description:
      "Gives your completion report. Commit first, and end your turn after it: Escouade then holds it against your branch, and adds the commit and the files.",
    input: Schema.Struct({
      status: Schema.Literals(["complete", "partial", "blocked"]),
      failure_type: optional("Only if not complete. By default, escalate.", FailureType),
      verification: optional("PASS or FAIL, and what you ran.", Text),
      tests_added: optional("Their names.", Texts),
      interface_deviations: optional("Where you departed from a contract.", Schema.Array(Deviation)),
      out_of_scope_deps: optional("Changes that are needed in files that you do not own.", Texts),
      notes: optional("What the lead should know, or the fix if the failure is fixable.", Text),
    }),
    output: Mail,
    answer: (report, call) => ask(call, { type: "report", claim: claimOf(report) }),
  }),
  tool({
    name: "wave_message",
    title: "Message a peer",
    description:
      "Sends an agent of your wave a short message, to settle an interface, and returns at once. Work on: the answer comes with a later tool result or turn.",
    input: Schema.Struct({ to: about("Its id, such as B.", Name), text: Schema.NonEmptyString }),
    output: Mail,
    answer: ({ to: seat, text }, call) => ask(call, { type: "send", seat, text }),
  }),
  tool({
    name: "wave_deviation",
    title: "Declare a deviation",
    description:
      "Tells those whom it affects, at once, that you have departed from an interface contract. It goes into your report too.",
    input: Deviation,
    output: Mail,
    answer(given, call) {
      const [deviation] = claimOf({ status: "complete", interface_deviations: [given] }).deviations;
      return ask(call, deviation && { type: "deviate", deviation });
    },
  }),
  tool({
    name: "wave_inbox",
    title: "Your messages",
    description: "Gives the messages that wait for you. They also come by themselves, so do not poll.",
    input: Schema.Record(Text, Schema.Unknown),
    output: Mail,
    answer: (_, call) => ask(call),
  }),
];
