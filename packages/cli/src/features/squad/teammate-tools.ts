// A teammate's tools. None takes the caller's name, and each answer brings the messages that wait.

import { about, Count, Flag, listOf, pick, Text } from "@escouade/engine/documents";
import { SeatStatus, type SquadCommand, serve, TaskStatus } from "@escouade/engine/runtime";
import { Schema } from "effect";
import { Name, optional } from "../../shell/mcp/arguments.ts";
import { Mail } from "../../shell/mcp/mail.ts";
import { Bounded, type ToolContext, tool } from "../../shell/mcp/tool.ts";

const LONGEST_LIST = 200;

const Roster = listOf(pick(SeatStatus, "name", "archetype", "agent", "status", "doing", "owns"));

const ask = ({ as }: ToolContext, command?: SquadCommand) => as((caller) => serve(caller, command));

const NOTES = {
  list: "You are given each task of yours when its turn comes.",
  claim: "It is yours, and you will be given it when its turn comes. Do not begin it yet.",
  done: "End your turn now. Escouade verifies the task, and tells you if it fails.",
};

export const TEAMMATE_TOOLS = [
  tool({
    name: "squad_tasks",
    title: "The squad's tasks",
    description: "Lists the tasks, claims one that has no owner, or reports that the one you were given is done.",
    input: Schema.Struct({
      action: optional("By default, list.", Schema.Literals(["list", "claim", "done"])),
      task: optional("Its id, to claim it or report it done.", Name),
    }),
    output: Schema.Struct({ note: Text, tasks: Schema.Array(TaskStatus), omitted: Count, ...Mail.fields }),
    async answer({ action = "list", task }, call) {
      if (action !== "list" && task === undefined) throw new Error(`Give \`task\` with "${action}", as in "T1".`);
      const type = action === "claim" ? "claim" : "report done";
      const { you, tasks, ...mail } = await ask(call, action === "list" || !task ? undefined : { type, task });
      const wanted = tasks
        .filter(({ id }) => (task ?? id) === id)
        .toSorted((one, other) => Number(other.owner === you) - Number(one.owner === you));
      return new Bounded(LONGEST_LIST, (limit) => ({
        ...mail,
        note: NOTES[action],
        tasks: wanted.slice(0, limit),
        omitted: Math.max(0, wanted.length - limit),
      }));
    },
  }),
  tool({
    name: "squad_inbox",
    title: "Your messages, and the lead",
    description:
      "Gives the messages that wait for you. With `tell`, it also writes to the lead. After a blocker, end your turn: the answer starts your next.",
    input: Schema.Struct({
      tell: optional("A line for the lead. Put anything long in a file, and name it.", Schema.NonEmptyString),
      blocker: optional("You cannot go on without an answer. This gets through when your messages are used up.", Flag),
    }),
    output: Mail,
    async answer({ tell, blocker }, call) {
      if (blocker && tell === undefined) throw new Error("Say in `tell` what blocks you.");
      return ask(call, tell === undefined ? undefined : { type: "send", to: "lead", text: tell, isBlocker: blocker });
    },
  }),
  tool({
    name: "squad_message",
    title: "Message a peer",
    description:
      "Sends one peer a short message, and returns at once. Messages are counted, so put substance in a file and name it.",
    input: Schema.Struct({ to: about("A codename.", Name), text: Schema.NonEmptyString }),
    output: Mail,
    answer: ({ to, text }, call) => ask(call, { type: "send", to, text }),
  }),
  tool({
    name: "squad_roster",
    title: "The squad's teammates",
    description: "Who is in the squad, what each is doing, and which files each owns.",
    input: Schema.Struct({ peer: optional("Only the one of this codename.", Name) }),
    output: Schema.Struct({ you: about("Your codename.", Text), roster: Roster, ...Mail.fields }),
    async answer({ peer }, call) {
      const served = await ask(call);
      return { ...served, roster: served.roster.filter(({ name }) => (peer ?? name) === name) };
    },
  }),
  tool({
    name: "squad_request_gate",
    title: "Ask for approval",
    description:
      "Asks ahead for leave to do something gated, such as a commit, and returns at once. The answer comes as a message. An approval lets that very command through once.",
    input: Schema.Struct({
      action: about("The exact command.", Name),
      for_person: optional("A person must decide, and not the lead.", Flag),
    }),
    output: Schema.Struct({ gate: about("Its id.", Text), ...Mail.fields }),
    async answer({ action, for_person: forPerson = false }, call) {
      const served = await ask(call, { type: "request gate", action, forPerson });
      return { ...served, gate: served.events.find((event) => event.type === "gate-raised")?.gate ?? "" };
    },
  }),
];
