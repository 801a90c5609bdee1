import { about, Count, Flag, Texts } from "@escouade/engine/documents";
import {
  type Caller,
  field,
  findSquad,
  GivenTask,
  GivenTeammate,
  planning,
  SquadStatus,
  type SquadStream,
  statusOf,
  verbs,
} from "@escouade/engine/runtime";
import { Effect, Schema } from "effect";
import { Name, optional, Positive, timeoutArgument, WAIT_SECONDS } from "../../shell/mcp/arguments.ts";
import { Bounded, type Tool, type ToolContext, tool } from "../../shell/mcp/tool.ts";
import type { Services } from "../../shell/on-disk.ts";

const LONGEST_LIST = 128;

const SQUAD = { squad: optional("Its name, if the project has several.", Name) };
const Sentence = Schema.NonEmptyString;
const Awaited = Schema.Struct({ ...SquadStatus.fields, timedOut: about("It goes on. Call `wait_for_squad`.", Flag) });
const Receipt = Schema.Struct({
  phase: SquadStatus.fields.phase,
  logged: about("What this added to the decision log.", Texts),
});

type Step<Input, Result> = (
  caller: Caller,
  stream: SquadStream,
  input: Input,
) => Effect.Effect<Result, Error, Services>;

/** Answers with a step on the squad that the call names. */
const onSquad =
  <Input extends { readonly squad?: string }, Result>(step: Step<Input, Result>) =>
  (input: Input, { as }: ToolContext): Promise<Result> =>
    as((caller) => Effect.flatMap(findSquad(caller, input.squad), (stream) => step(caller, stream, input)));

const patienceOf = (seconds = WAIT_SECONDS) => ({ timeoutMs: seconds * 1000 });

const boundedStatus = <More extends object>(
  { state: squad }: SquadStream,
  more: More,
  taken?: Parameters<typeof statusOf>[1],
) => new Bounded(LONGEST_LIST, (limit) => ({ ...statusOf(squad, taken, limit), ...more }));

/** Makes a tool that is over once its command is recorded. */
const order = <Input extends { readonly squad?: string }>({
  act,
  ...rest
}: Pick<Tool<Input>, "name" | "title" | "description" | "input"> & { act: Step<Input, readonly string[]> }) =>
  tool({
    ...rest,
    output: Receipt,
    answer: onSquad((caller, stream, input: Input) =>
      Effect.map(act(caller, stream, input), (logged) => ({ phase: stream.state.phase, logged })),
    ),
  });

export const LEAD_TOOLS = [
  tool({
    name: "stand_up_squad",
    title: "Stand up a squad",
    description:
      "Stands up the squad of a mission file, with you as its lead. A squad costs many times what one agent does, so have the user's word. The skill escouade-squad gives the file's format, and so does `escouade squad init`.",
    input: Schema.Struct({
      mission: about("The file's path.", Name),
      harness: optional("Where the mission names none. By default, your own.", Name),
      force: optional("Go on although the work does not call for a squad. It is logged.", Flag),
      second: optional("Stand it up beside the project's live squad.", Flag),
      timeout_seconds: timeoutArgument,
    }),
    output: Schema.Struct({ ...Awaited.fields, warnings: about("What its harnesses cannot prevent or show.", Texts) }),
    async answer({ mission, harness, force = false, second = false, timeout_seconds: seconds }, { as }) {
      const { stream, warnings } = await as((caller) =>
        field(caller, mission, { lead: "agent", harness, force, second }),
      );
      const timedOut = !(await as(() => verbs.awaitRun(stream, patienceOf(seconds))));
      return boundedStatus(stream, { timedOut, warnings });
    },
  }),
  tool({
    name: "get_squad_status",
    title: "A squad's status",
    description:
      "All that a lead needs to pick a squad up: its mission, roster, tasks, gates, messages, spend, and what `needs` doing.",
    isReadOnly: true,
    input: Schema.Struct(SQUAD),
    output: SquadStatus,
    answer: onSquad((_, stream) => Effect.succeed(boundedStatus(stream, {}))),
  }),
  tool({
    name: "wait_for_squad",
    title: "Wait for a squad",
    description:
      "Returns when the squad needs you, or at the timeout, with its status. Your messages then count as read.",
    input: Schema.Struct({ timeout_seconds: timeoutArgument, ...SQUAD }),
    output: Awaited,
    answer: onSquad((caller, stream, input) =>
      Effect.map(verbs.awaitNeed(caller, stream, patienceOf(input.timeout_seconds)), ({ messages, timedOut }) =>
        boundedStatus(stream, { timedOut }, messages),
      ),
    ),
  }),
  tool({
    name: "sweep_squad",
    title: "Sweep a squad",
    description:
      "Reads the registry back, notes who is silent, and gives the status. Sweeps also come by the clock, and two silent ones interrupt a teammate, so do not poll with this.",
    input: Schema.Struct(SQUAD),
    output: SquadStatus,
    answer: onSquad((caller, stream) =>
      Effect.map(verbs.sweep(caller, stream), (messages) => boundedStatus(stream, {}, messages)),
    ),
  }),
  order({
    name: "message_teammate",
    title: "Message a teammate",
    description: "Sends one teammate a message, and returns at once. It lifts that teammate's blocker.",
    input: Schema.Struct({ to: about("A codename.", Name), text: Sentence, ...SQUAD }),
    act: (caller, stream, { to, text }) => verbs.order(caller, stream, { type: "send", to, text }),
  }),
  order({
    name: "answer_gate",
    title: "Approve or deny",
    description:
      "Answers a gate, or an edit to the registry that is held. Only the user can approve a gate that is `forPerson`.",
    input: Schema.Struct({ id: about("The gate's or the edit's.", Name), approve: Flag, ...SQUAD }),
    act: (caller, stream, { id, approve }) =>
      Effect.map(verbs.answer(caller, stream, id, approve), ({ logged }) => logged),
  }),
  order({
    name: "rotate_teammate",
    title: "Rotate a teammate",
    description:
      "Replaces a teammate with a fresh one of the same codename, from its handoff and a refined charter. It returns at once.",
    input: Schema.Struct({
      name: Name,
      reason: about("What went wrong. The Forge refines the charter by it.", Sentence),
      strong: optional("Give the successor the strong model.", Flag),
      handoff: optional("Whether to ask the leaver for one. By default, yes.", Flag),
      charter: optional("Your own text for the next charter. The Forge's must be given.", Sentence),
      ...SQUAD,
    }),
    act: (caller, stream, { name, reason, strong, handoff: asksHandoff, charter }) =>
      verbs.order(caller, stream, {
        type: "rotate",
        name,
        reason,
        tier: strong ? "strong" : undefined,
        asksHandoff,
        charter,
      }),
  }),
  order({
    name: "add_teammate",
    title: "Add a teammate",
    description:
      "Adds a teammate in mid-mission, with its tasks. Give more work to one that you have before you add another.",
    input: Schema.Struct({ ...GivenTeammate.fields, ...SQUAD }),
    act: planning.addTeammate,
  }),
  order({
    name: "plan_task",
    title: "Add, change or reassign a task",
    description:
      "Adds a task, or changes the one with that id and has it done afresh. What you leave out stays, and an empty text takes it away.",
    input: Schema.Struct({ ...GivenTask.fields, ...SQUAD }),
    act: planning.planTask,
  }),
  order({
    name: "set_ownership",
    title: "Set what a teammate owns",
    description:
      "Replaces the globs that a teammate alone may write. No file may have two owners, so narrow its present owner first.",
    input: Schema.Struct({ name: Name, owns: about("From the checkout.", Schema.Array(Name)), ...SQUAD }),
    act: (caller, stream, { name, owns }) => planning.setOwnership(caller, stream, name, owns),
  }),
  order({
    name: "set_squad_budget",
    title: "Change a squad's budget",
    description: "Changes the spending cap or the message budget. Ask the user before you raise the cap.",
    input: Schema.Struct({
      usd: optional("The cap, what is already spent included.", Positive),
      messages: optional("How many each teammate may send.", Count),
      ...SQUAD,
    }),
    act: planning.setBudget,
  }),
  order({
    name: "log_decision",
    title: "Log a decision",
    description: "Records why you chose something, for whoever leads after your context is gone.",
    input: Schema.Struct({ text: Sentence, ...SQUAD }),
    act: (caller, stream, { text }) => verbs.order(caller, stream, { type: "log", text }),
  }),
  order({
    name: "take_over_squad",
    title: "Take over a squad",
    description: "Makes you the lead of a live squad, and tries again to start agents that could not be started.",
    input: Schema.Struct(SQUAD),
    act: (caller, stream) => verbs.takeOver(caller, stream),
  }),
  tool({
    name: "dissolve_squad",
    title: "Dissolve a squad",
    description:
      "Runs the exit criteria and, if all are met, stops everyone and archives the squad. If `archive` is null, `criteria` says which is unmet and why.",
    input: Schema.Struct({
      abort: optional("Dissolve it with criteria unmet. The report says so.", Flag),
      reason: optional("Why you abort.", Sentence),
      timeout_seconds: timeoutArgument,
      ...SQUAD,
    }),
    output: Awaited,
    answer: onSquad((caller, stream, { abort = false, reason, timeout_seconds: seconds }) =>
      Effect.map(verbs.dissolve(caller, stream, { abort, reason }, patienceOf(seconds)), (isOver) =>
        boundedStatus(stream, { timedOut: !isOver }),
      ),
    ),
  }),
];
