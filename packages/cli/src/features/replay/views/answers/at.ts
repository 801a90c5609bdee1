import {
  type AgentAt,
  CAUSE_NAMES,
  type InstantView,
  outOf,
  type Postmortem,
  type RunAt,
  sessionNamer,
  shortId,
  type TeamAt,
  usd,
  type WorkAt,
} from "@escouade/engine/core";
import { figure } from "../../../../shell/terminal/table.ts";
import { clock, day } from "../../../../shell/views/figures.ts";
import { type Block, grid, type Passage } from "../passage.ts";

const DOINGS: Readonly<Record<AgentAt["doing"], string>> = {
  model: "asking the model",
  tools: "running a tool",
  subagents: "waiting for sub-agents",
  person: "waiting for a person",
  peer: "waiting for a peer",
  limit: "waiting for a usage limit",
  unknown: "not shown",
  ended: "no more work",
};

export const instant = (time: number | null): string => (time === null ? "?" : `${day(time)} ${clock(time)}`);

function doingOf({ doing, tools, subagents }: AgentAt): string {
  if (doing === "tools" && tools.length > 0) return `running ${tools.join(", ")}`;
  return doing === "subagents" && subagents.length > 0 ? `waiting for ${subagents.join(", ")}` : DOINGS[doing];
}

function runLine({ id, name, step, returns, costUsd }: RunAt): string {
  const ways = returns.map((way) => `${way.from} → ${way.to} ${outOf(way)}`);
  return `Run ${shortId(id)}, "${name}", had come to ${step} and spent ${usd(costUsd)}. Returns: ${ways.join(", ") || "none"}.`;
}

function workLine({ name, turn, round, cause, costUsd, reworkUsd }: WorkAt): string {
  const stage = cause === null ? "" : `, in round ${round} (${CAUSE_NAMES[cause].one}),`;
  const rework =
    reworkUsd === null ? ", with rework unknown" : reworkUsd > 0 ? `, ${usd(reworkUsd)} of it on rework` : "";
  return `"${name}" had come to turn ${turn ?? "?"}${stage} and spent ${usd(costUsd)}${rework}.`;
}

function teamBlocks({ name, phase, seats, tasks, budget, gates, costUsd }: TeamAt, kind: "Squad" | "Plan"): Block[] {
  const allowed = kind === "Squad" ? ` of ${usd(budget.usd)}` : `, with ${usd(budget.usd)} allowed per agent`;
  const cap = budget.usd === null ? "" : allowed;
  const spent =
    costUsd === null ? `No cost was known yet${cap.replace(" of ", ", of ")}` : `It had spent ${usd(costUsd)}${cap}`;
  return [
    `${kind} ${name}, phase: ${phase}. ${spent}.${gates.length === 0 ? " No gate was open." : ""}`,
    ...gates.map((gate) => `Open gate, for ${gate.name}: ${gate.action}`),
    ...grid(seats, [
      { title: kind === "Squad" ? "teammate" : "seat", text: (seat) => seat.name },
      figure("wave", ({ wave }) => String(wave ?? "")),
      { title: "status", text: ({ status }) => status },
      { title: "owned", text: ({ owns }) => owns.join(" ") },
      figure("messages", ({ messages }) => outOf({ count: messages, max: budget.messages })),
      figure("spent", (seat) => (seat.costUsd === null ? "" : usd(seat.costUsd))),
    ]),
    ...grid(tasks, [
      { title: "task", text: ({ id, title }) => `${id} ${title}` },
      { title: "owner", text: ({ owner }) => owner ?? "" },
      { title: "status", text: ({ status }) => status },
      figure("strikes", ({ strikes }) => String(strikes || "")),
    ]),
  ];
}

export function atPassage(view: InstantView, postmortem: Postmortem): Passage {
  const { when, agents, work, runs, squads, plans } = view;
  const called = sessionNamer(postmortem);
  const names = new Map(postmortem.sessions.map((session) => [session.id, called(session)]));
  const isIdle = work.length + agents.length + runs.length + squads.length + plans.length === 0;
  const verdicts = {
    before: [`Nothing had begun. The first fact is of ${instant(view.startedAt)}.`],
    during: isIdle ? ["No agent was at work then."] : [],
    after: [`Nothing was recorded after ${instant(view.endedAt)}.`],
    unknown: ["Nothing here has a time, so what was true then cannot be told."],
  };
  return {
    title: view.instant === null ? "At that time" : `At ${instant(view.instant)}`,
    blocks: [
      ...verdicts[when],
      ...work.map(workLine),
      ...runs.map(runLine),
      ...squads.flatMap((squad) => teamBlocks(squad, "Squad")),
      ...plans.flatMap((plan) => teamBlocks(plan, "Plan")),
      ...grid(
        agents.toSorted((one, other) => Number(one.doing === "ended") - Number(other.doing === "ended")),
        [
          { title: "agent", text: ({ name, session }) => name ?? shortId(session) },
          { title: "session", text: ({ name, session }) => (name === null ? (names.get(session) ?? "") : "") },
          { title: "step", text: ({ step }) => step ?? (runs.length > 0 ? "(outside)" : "") },
          figure("stay", ({ nth }) => String(nth ?? "")),
          { title: "doing", text: doingOf },
          figure("spent", ({ costUsd }) => usd(costUsd)),
        ],
      ),
      ...view.unanswered,
    ],
  };
}
