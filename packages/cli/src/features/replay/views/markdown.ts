// A post-mortem as a short summary for a pull request.
import { type Postmortem, printable, TIME_KINDS } from "@escouade/engine/core";
import { pathRemover, type Replay } from "@escouade/engine/runtime";
import { cost, duration, longDuration, percent, usd } from "../../../shell/views/figures.ts";
import { joined, type Setting } from "../../../shell/views/setting.ts";
import { passagesOf, pieceIn, titleOf } from "./answers/answers.ts";
import { type Block, grid, isGrid, omitted, type Passage } from "./answers/passage.ts";
import { roundsPassage, turnsPassage, workPassages } from "./answers/work.ts";
import { foremost, priceOf } from "./findings.ts";
import { headline, notes } from "./headline.ts";
import { escaped, escapedProse } from "./markdown-text.ts";
import { verdictOn } from "./squad-replay.ts";
import { TIME_TITLES } from "./time.ts";
import { inferredNote } from "./work.ts";

const MAX_FINDINGS = 10;
const MAX_CREWS = 3;

function stepsPassage({ steps }: Postmortem): Passage {
  const isMixed = steps.some(({ workflow }) => workflow !== steps[0]?.workflow);
  const blocks = grid(
    steps,
    {
      workflow: ({ workflow }) => (isMixed ? workflow : ""),
      step: ({ step }) => step,
      stays: ({ stays }) => String(stays),
      returns: ({ returns }) => String(returns || ""),
      active: ({ activeMs }) => duration(activeMs),
      cost,
      rework: ({ reworkUsd }) => (reworkUsd === 0 ? "" : usd(reworkUsd)),
    },
    ["stays", "returns", "active", "cost", "rework"],
  );
  return { title: "Steps", blocks };
}

function peoplePassage({ everyone }: Postmortem): Passage {
  const blocks = grid(
    everyone?.by.person ?? [],
    {
      person: ({ key }) => key ?? "",
      machines: ({ machines }) => machines.join(", "),
      sessions: ({ sessions }) => String(sessions),
      active: ({ activeMs }) => duration(activeMs),
      cost,
      rework: ({ reworkUsd }) => (reworkUsd === 0 ? "" : usd(reworkUsd)),
    },
    ["sessions", "active", "cost", "rework"],
  );
  return { title: "People", blocks };
}

function crewPassages(postmortem: Postmortem): Passage[] {
  const squads = postmortem.squads.slice(-MAX_CREWS).map((squad) => ({
    title: `Squad ${squad.name}`,
    blocks: [
      verdictOn(squad, postmortem),
      ...grid(
        squad.roster,
        {
          teammate: ({ name, charter }) => (charter && charter > 1 ? `${name} v${charter}` : name),
          archetype: ({ archetype }) => archetype ?? "",
          model: ({ model }) => model ?? "",
          status: ({ status }) => status,
          cost: ({ costUsd }) => (squad.costUsd === null ? "" : usd(costUsd)),
        },
        ["cost"],
      ),
    ],
  }));
  const plans = postmortem.plans.slice(-MAX_CREWS).map(({ title, outcome, elapsedMs, waves }) => ({
    title: `Plan ${title}`,
    blocks: [
      `It is ${outcome ?? "under way"} after ${longDuration(elapsedMs)}.`,
      ...grid(
        waves.flatMap((wave) => wave.agents.map((agent) => ({ ...agent, wave }))),
        {
          wave: ({ wave }) => String(wave.number ?? "scaffolds"),
          agent: ({ id }) => id,
          role: ({ role }) => role ?? "",
          status: ({ status }) => status,
          "held the wave": ({ id, wave: { barrier } }) => (barrier?.agent === id ? duration(barrier.heldMs) : ""),
          cost: ({ costUsd }) => usd(costUsd),
        },
        ["held the wave", "cost"],
      ),
    ],
  }));
  return [...squads, ...plans];
}

function timePassage({ time }: Postmortem): Passage {
  if (!time) return { title: "Time", blocks: [] };
  const shares = TIME_KINDS.filter((kind) => time[kind] > 0)
    .toSorted((one, other) => time[other] - time[one])
    .map((kind) => `${TIME_TITLES[kind]} ${percent(time[kind], time.elapsedMs)}`);
  return { title: "Time", blocks: [`${longDuration(time.elapsedMs)} went to: ${shares.join(", ")}.`] };
}

export function markdownOf(result: Replay, given: Setting, withTurns = false): string[] {
  const { postmortem } = result;
  const { sessions, squads, plans, findings, at } = postmortem;
  const setting: Setting = { ...given, screen: { width: Number.POSITIVE_INFINITY, paint: (_, text) => text } };
  const projects = new Set([...sessions, ...squads, ...plans].flatMap(({ project }) => project ?? []));
  const withoutPaths = pathRemover(setting.isEveryone ? [] : [...projects], setting.home);
  const prose = (text: string): string => escapedProse(withoutPaths(printable(text)));
  const cells = (texts: readonly string[]): string =>
    `| ${texts.map((text) => escaped(withoutPaths(printable(text)))).join(" | ")} |`;
  const linesOf = (block: Block): string[] => {
    if (typeof block === "string") return [prose(block)];
    if (!isGrid(block)) {
      const place = `${block.file.split(/[\\/]/).at(-1)}${block.line === undefined ? "" : `:${block.line}`}`;
      return [`- ${prose(`${place} ${block.what ?? ""}`)}`];
    }
    const rule = `|${block.columns.map(({ isFigure }) => (isFigure ? " --: |" : " --- |")).join("")}`;
    return [cells(block.columns.map(({ title }) => title)), rule, ...block.rows.map(cells)];
  };

  const [title = "", spent = ""] = headline(titleOf(result, setting), postmortem, setting);
  const isEmpty = sessions.length + squads.length + plans.length === 0;
  const items = foremost(findings, MAX_FINDINGS).flatMap((one) => [
    `- **${one.isBrokenRule ? "Broken rule" : "Advice"}:** ${prose(`${one.message} ${priceOf(one)}`)}`,
    `  - ${prose(one.action)}`,
  ]);
  // A squad's and a plan's own views are of how they ended, which an instant must not show.
  const passages = [
    peoplePassage(postmortem),
    stepsPassage(postmortem),
    ...(at ? [] : crewPassages(postmortem)),
    timePassage(postmortem),
    ...passagesOf(result),
    ...(withTurns ? [turnsPassage(postmortem)] : []),
  ];
  const small = notes(postmortem, inferredNote(result), setting).join(" ");
  const piece = pieceIn(result);
  const sectionsOf = ({ title: heading, blocks }: Passage): string[][] =>
    blocks.length > 0 ? [[`### ${prose(heading)}`], ...blocks.map(linesOf)] : [];
  // A squad or a plan is one piece of work, and has a passage of its own.
  const isCrew = ["squad", "plan", "folder"].includes(result.subject.kind);
  return joined([
    [`## ${prose(title)}`],
    spent === "" ? [] : [`**${prose(spent)}**`],
    ...(piece ? [roundsPassage(piece, postmortem)] : isCrew ? [] : workPassages(postmortem)).flatMap(sectionsOf),
    items.length > 0 ? ["### Findings", "", ...items] : [isEmpty ? "Nothing was recorded." : "No findings."],
    omitted(findings.length - MAX_FINDINGS),
    ...passages.flatMap(sectionsOf),
    small === "" ? [] : [`_${prose(small)}_`],
  ]);
}
