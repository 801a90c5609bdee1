// What waits for the lead or a person, and whether anything else will happen without them.
import { dollars } from "../../base/text/dollars.ts";
import { nextDuty } from "./duties.ts";
import { canProduce, isStruckOut } from "./leading.ts";
import { lacksFor } from "./machine.ts";
import type { Squad } from "./squad.ts";
import { cannotBeManned } from "./staffing.ts";
import {
  forgeOf,
  hasFailed,
  isPastCap,
  isServing,
  openGates,
  type SquadState,
  spentBy,
  type TaskState,
} from "./state.ts";
import { lacksVerdict } from "./verifying.ts";

interface Need {
  readonly kind: string;
  readonly message: string;
}

/** Taking the lead again retries what has failed, and `squad run` would take it from a person or an agent. */
const retryFor = ({ lead }: SquadState): string => `\`escouade squad ${lead === "rule" ? "run" : "take-over"}\``;

function needOfTask(squad: Squad, state: TaskState): Need[] {
  const { task, status, setback } = state;
  const replan = `Change it or give it to another with \`escouade squad task ${task.id}\`, or run \`escouade squad rotate ${task.owner}\`.`;
  if (status === "blocked") {
    const blocker = squad.messages.findLast(({ from, kind }) => from === task.owner && kind === "blocker");
    const message = `${task.owner} cannot go on with ${task.id}, and says ${JSON.stringify(blocker?.text ?? "")}. Answer with \`escouade squad send ${task.owner} TEXT\`.`;
    return [{ kind: "blocker", message }];
  }
  if (status === "stalled") return [{ kind: "stall", message: `${task.owner} has stalled on ${task.id}. ${replan}` }];
  if (lacksVerdict(state)) {
    const message = `No validator said PASS or FAIL of ${task.id}. Mend that, and have it reviewed again with ${retryFor(squad)}.`;
    return [{ kind: "task", message }];
  }
  const seat = squad.seats.get(task.owner ?? "");
  if (seat && (status === "open" || status === "in progress") && !canProduce(seat, state)) {
    const message = `${task.id} produces files that ${task.owner} does not own. Change that with \`escouade squad own ${task.owner} GLOB…\`, or \`escouade squad task ${task.id} --owner NAME\`.`;
    return [{ kind: "task", message }];
  }
  if (status === "handed back")
    return [{ kind: "task", message: `${task.id} is handed back: ${setback?.replace(/\.$/, "")}. ${replan}` }];
  if (isStruckOut(squad, state))
    return [{ kind: "strikes", message: `${task.owner} has two strikes on ${task.id}. ${replan}` }];
  // While anyone is at work, an unowned task may yet be claimed.
  const isUnowned = status === "open" && task.owner === null && isAtRest(squad);
  return isUnowned
    ? [
        {
          kind: "task",
          message: `${task.id} has no owner. Give it one with \`escouade squad task ${task.id} --owner NAME\`.`,
        },
      ]
    : [];
}

export function needsOf(squad: Squad): Need[] {
  const { phase } = squad;
  if (squad.dissolution) return [];
  const tasks = [...squad.tasks.values()];
  const forge = forgeOf(squad);
  const isAtWork = tasks.some(({ status }) => status === "in progress" || status === "verifying");
  const when = (holds: boolean, kind: string, message: string): Need[] => (holds ? [{ kind, message }] : []);
  const needs = [
    ...openGates(squad).map(({ gate, agent, action, forPerson }) => ({
      kind: forPerson ? "human gate" : "gate",
      message: `${squad.members.get(agent)?.name} asks ${forPerson ? "a person " : ""}to allow ${JSON.stringify(action)}. Run \`escouade squad approve ${gate}\`, or \`deny\`.`,
    })),
    ...Array.from(squad.edits.values(), ({ id, file }) => ({
      kind: "edit",
      message: `An edit to ${file} waits to be confirmed. Run \`escouade squad approve ${id}\`, or \`deny\`.`,
    })),
    ...when(
      isPastCap(squad),
      "budget",
      `The squad has spent ${dollars(spentBy(squad))}, and has reached its cap. Raise it with \`escouade squad budget\`, or dissolve.`,
    ),
    ...[...squad.members.values()].flatMap((member) =>
      when(
        isServing(member) && member.measures.isPaused,
        "usage limit",
        `${member.name} is at a usage limit. Once that is over, run \`escouade agent resume ${member.id}\`.`,
      ),
    ),
    ...when(
      cannotBeManned(forge),
      "forge",
      `The Forge cannot be started. ${forge.members.at(-1)?.note ?? ""} Mend that, and run ${retryFor(squad)}.`,
    ),
    ...tasks.flatMap((state) => needOfTask(squad, state)),
    ...(squad.exit === "failed" && !isAtWork ? squad.criteria.filter(hasFailed) : []).map(({ id, criterion }) => ({
      kind: "criterion",
      message: `Exit criterion ${id} is not met: ${criterion.text}. Add a task for it, mend it and run \`escouade squad dissolve\`, or give up with \`escouade squad dissolve --abort\`.`,
    })),
    ...when(
      squad.lead !== "rule" && squad.exit === "unasked" && tasks.every(({ status }) => status === "completed"),
      "dissolve",
      "Every task is completed. Run `escouade squad dissolve`.",
    ),
  ];
  if (needs.length > 0 || phase !== "stand-up" || !isAtRest(squad)) return needs;
  return [
    {
      kind: "stand-up",
      message: `The stand-up cannot end: ${lacksFor(squad, { type: "run-begun", at: 0 }).join("; ")}.`,
    },
  ];
}

export function isAtRest(squad: Squad): boolean {
  const { phase } = squad;
  if (squad.dissolution) return phase === "dissolved";
  const held = new Set(openGates(squad).flatMap(({ agent, request }) => (request === null ? [] : agent)));
  const isBusy = [...squad.members.values()].some((member) =>
    isServing(member)
      ? member.status === "starting" ||
        (member.turn !== null && (member.turn.isRecalled || (!held.has(member.id) && !member.measures.isPaused)))
      : !member.isGone,
  );
  const isChecking = [...squad.tasks.values(), ...squad.criteria].some(({ trial }) => trial?.check === "running");
  return !isBusy && !isChecking && !nextDuty(squad, squad.lastAt);
}
