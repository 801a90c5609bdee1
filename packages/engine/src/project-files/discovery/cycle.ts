// Puts a group of doors together as a workflow.
import { getOrCreate, groupBy, sortedBy } from "../../base/collections.ts";
import type { Door, Step, Transition, Workflow } from "../../domain/workflow/schema.ts";
import { wholeClause } from "./clause.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { Evidence } from "./discovery.ts";
import type { FoundDoor, Subagent } from "./doors.ts";
import { evidenceOf, sourceOf } from "./evidence.ts";
import { conditionOf, exitIn, ownMaximum, type Sourced } from "./limits.ts";
import type { Mention, Way } from "./mentions.ts";
import { MEANINGS } from "./mentions.ts";
import { layOutSteps, reachable } from "./ordering.ts";
import { boilerplateAmong } from "./repeated.ts";
import { stateFilesOf } from "./state-files.ts";
import type { WayGraph } from "./ways.ts";

function conditionOfWay({ meaning, condition, sentence, text }: Way["mention"], isBack: boolean): string | null {
  if (meaning === "lap") return "the next piece of work begins";
  // A way onward with no condition makes its target a required step, so "if needed" must still leave one.
  return wholeClause(condition, sentence.text, text) ?? (condition === null || isBack ? null : "the step calls for it");
}

/** Past this many ways per step, on average, the most doubtful are left out so that the graph can be read. */
const MAX_DENSITY = 3;

export interface FoundWorkflow {
  readonly workflow: Workflow;
  readonly evidence: readonly Evidence[];
}

/** What a group's workflow takes from the definitions around it. */
interface Surroundings {
  readonly namedIn: (line: string) => readonly Subagent[];
  readonly isDefinition: (path: string) => boolean;
  readonly isRepeated: (sentence: string) => boolean;
  /** The guides' mentions of going back to a door at most so many times, by that door. */
  readonly guideLimits: ReadonlyMap<string, readonly Mention[]>;
}

export const commandOf = ({ name, definition }: FoundDoor): string => `${definition.sigil}${name}`;

/** The namespace that all the steps share, such as `gsd` in `gsd:plan`; failing that, the entry's name. */
export function familyOf(names: readonly string[], entry: string): string {
  const [prefix = "", ...rest] = entry.split(/[:./_-]/);
  const sharers = names.filter((name) => name.split(/[:./_-]/)[0] === prefix && name !== prefix);
  return rest.length > 0 && sharers.length * 2 > names.length && sharers.length > 1 ? prefix : entry;
}

/** The mention that best shows a way in the direction that it turned out to have. A call backwards is only a helper. */
function bestOf(ways: readonly Way[], back: boolean): Way | undefined {
  const merit = ({ mention: { meaning, max, condition } }: Way): number =>
    back
      ? Number(max !== null) * 8 +
        Number(meaning === "back") * 4 +
        (meaning === "lap" ? 1 : Number(condition !== null) * 2)
      : Math.abs(MEANINGS[meaning].order);
  const fitting = ways.filter(
    ({ mention: { meaning } }) =>
      !back || !["call", "precedes", "follows", "aside", "listed", "file"].includes(meaning),
  );
  return fitting.toSorted((a, b) => merit(b) - merit(a))[0];
}

/** A return is well founded if the text says to go back, limits it, or gives it as an outcome at the end of the step. */
const isFounded = ({ mention: { meaning, max, condition, isLate } }: Way): boolean =>
  ["back", "lap", "handoff", "closing", "next", "option"].includes(meaning) ||
  max !== null ||
  (isLate && condition !== null);

/** A step that gives up before its end has judged no work, so it sends none back. */
const isBailOut = ({ mention: { isLate, max, sentence, text } }: Way): boolean =>
  !isLate && max === null && text.cues.has("bailOut", sentence.text.toLowerCase());

/** Whether a step begins a piece of work, as `/new-sprint` does. */
const opensWork = ({ name, description, texts: [text] }: CycleDoor): boolean =>
  [name.replace(/^.*[:./]/, ""), description ?? ""].some((words) => text?.cues.has("opening", words.toLowerCase()));

function loopWithin(
  member: CycleDoor,
  namedIn: (line: string) => readonly Subagent[],
): { transition: Transition; found: Sourced<number> } | undefined {
  const { name, texts, mentions, agents } = member;
  const limited = new Set<unknown>(mentions.filter(({ max }) => max !== null).map(({ sentence }) => sentence));
  const found = ownMaximum(
    texts,
    (text, index) => limited.has(text.sentences[index]) || limited.has(text.sentences[index - 1]),
  );
  if (!found) return undefined;
  const { text, sentence, value: max } = found;
  const launched = agents.map(({ value }) => value.name);
  const before = agents.filter((agent) => agent.text === text && agent.sentence.line <= sentence.line).at(-1)
    ?.value.name;
  const checker =
    namedIn(sentence.text).at(-1)?.name ??
    launched.find((agent) => /check|review|verif|valid|audit|test|critic/i.test(agent)) ??
    before ??
    launched.at(-1);
  const condition = conditionOf(sentence, sentence.text.length, sentence.text.length, text.cues);
  return {
    transition: {
      from: name,
      to: name,
      back: true,
      condition: wholeClause(condition, sentence.text, text),
      max,
      ...(checker ? { checker } : {}),
      source: sourceOf(found),
    },
    found,
  };
}

export function cycleOf(
  group: readonly CycleDoor[],
  graph: WayGraph,
  { namedIn, isDefinition, isRepeated, guideLimits }: Surroundings,
): FoundWorkflow {
  const names = group.map(({ name }) => name).sort();
  const isMember = ({ from }: { readonly from: string }): boolean => names.includes(from);
  const { orders, mainPath } = layOutSteps(
    names,
    graph.links.filter(isMember),
    graph.needs.filter(isMember),
    graph.renown,
  );
  const orderOf = (name: string): number => orders.get(name) ?? 0;
  const members = sortedBy(group, ({ name }) => [orderOf(name), Number(!mainPath.includes(name)), name]);
  const evidence: Evidence[] = [];

  const next = groupBy(graph.links.filter(isMember), ({ from }) => from);
  const onward = new Map<string, Set<string>>();
  const openers = new Set(group.filter(opensWork).map(({ name }) => name));
  const found = graph.ways.flatMap((ways) => {
    const [first] = ways;
    if (!first || !isMember(first)) return [];
    const isLevel = orderOf(first.to) === orderOf(first.from);
    const back =
      orderOf(first.to) < orderOf(first.from) || (isLevel && ways.some(({ mention }) => mention.meaning === "back"));
    const meant = ways.filter((one) => !isBailOut(one));
    const way = bestOf(meant, back) ?? bestOf(ways, back);
    const sureness = ways.reduce(
      (most, { mention }) => Math.max(most, Math.abs(MEANINGS[mention.meaning].order) || 3),
      0,
    );
    // A step that the other does not lead to cannot go back to it, unless the text says so in as many words.
    const closesCircle = (): boolean =>
      getOrCreate(onward, first.to, () => reachable(first.to, next, 0)).has(first.from);
    const isSaid = ways.some(({ mention }) => mention.meaning === "back" || mention.max !== null);
    const isWeak = back && !ways.some(isFounded);
    const isAstray = back && !isSaid && !closesCircle();
    // If a side step's only word is "next", it is likelier to be misplaced than to send work back.
    const isPlainNext = ({ mention }: Way): boolean => mention.condition === null && mention.meaning !== "lap";
    const isMisplaced = back && !isSaid && !mainPath.includes(first.from) && ways.every(isPlainNext);
    const isGivingUp = back && meant.length < ways.length && !meant.some(isFounded);
    // Unless the arguments name the next piece of work, a run could not tell going on to it from rework.
    const isBlindLap = way?.mention.meaning === "lap" && !ways.some(({ mention }) => mention.hasNextPiece);
    const goesOn = back && !isSaid && (isBlindLap || openers.has(first.from));
    return way && !(isWeak && isAstray)
      ? [
          {
            ...way,
            back,
            isDoubtful: isWeak || isAstray || isMisplaced || isGivingUp || goesOn,
            sureness: sureness + Number(mainPath.includes(way.from)) + Number(mainPath.includes(way.to)),
          },
        ]
      : [];
  });
  const surest = new Set(found.toSorted((a, b) => b.sureness - a.sureness).slice(0, MAX_DENSITY * names.length));
  const outgoing = groupBy(
    found.filter((way) => surest.has(way)),
    ({ from }) => from,
  );

  // A guide seldom says where a return starts, so its maximum counts only if one return fits it.
  const returnsTo = groupBy(
    found.filter(({ back, isDoubtful, mention }) => back && !isDoubtful && mention.meaning !== "lap"),
    ({ to }) => to,
  );
  const limitInGuide = (from: string, to: string): Mention | undefined => {
    const [only, ...others] = returnsTo.get(to) ?? [];
    const limits = guideLimits.get(to) ?? [];
    return only?.from === from && others.length === 0 && new Set(limits.map(({ max }) => max)).size === 1
      ? limits[0]
      : undefined;
  };

  const loops = new Map(members.map((member) => [member, loopWithin(member, namedIn)]));
  const isBoilerplate = boilerplateAmong([...loops.values()].flatMap((loop) => loop?.found.sentence.text ?? []));
  const transitions = members.flatMap((member) => {
    const main = mainPath.includes(member.name) ? mainPath[mainPath.indexOf(member.name) + 1] : undefined;
    // The first way forward is the main one.
    const ways = sortedBy(outgoing.get(member.name) ?? [], ({ back, to, sureness }) => [
      Number(back),
      Number(to !== main),
      -sureness,
    ]);
    const own = ways.map(({ from, to, back, isDoubtful, mention }): Transition => {
      const limit = mention.max === null ? (limitInGuide(from, to) ?? mention) : mention;
      const max = back ? limit.max : null;
      evidence.push(evidenceOf(from, "way", to, mention, MEANINGS[mention.meaning].why));
      if (max !== null) evidence.push(evidenceOf(from, "max", to, limit, "a maximum beside the return"));
      return {
        from,
        to,
        back,
        condition: conditionOfWay(mention, back),
        max,
        ...(isDoubtful ? { isDoubtful } : {}),
        source: sourceOf(mention),
      };
    });
    const loop = loops.get(member);
    if (!loop || isBoilerplate(loop.found.sentence.text) || isRepeated(loop.found.sentence.text)) return own;
    for (const about of ["way", "max"] as const)
      evidence.push(evidenceOf(member.name, about, member.name, loop.found, "a maximum of rounds within the step"));
    return [...own, loop.transition];
  });

  const files = stateFilesOf(new Map(members.map(({ name, files: own }) => [name, own])), isDefinition);
  evidence.push(
    ...files.map(({ file, first, step }) => evidenceOf(step, "file", file.path, first, "a file that the step writes")),
  );
  const last = members.filter(({ name }) => mainPath.slice(-2).includes(name)).reverse();
  const [exit] = last.flatMap(({ name, texts }) =>
    texts
      .slice(0, 1)
      .flatMap((text) => exitIn(text) ?? [])
      .map((one) => ({ ...one, name })),
  );
  if (exit) evidence.push(evidenceOf(exit.name, "exit", null, exit, "it says when the work is over"));

  const stateFiles = files.map(({ file }) => file);
  const [entry = ""] = mainPath;
  const { harness = null, repo = "" } = members.find(({ name }) => name === entry)?.definition ?? {};
  const name = familyOf(names, entry);
  const roleOf = (step: string): Door["role"] =>
    step === entry
      ? "entry"
      : mainPath.includes(step) || outgoing.get(step)?.some(({ back }) => !back)
        ? "step"
        : "other";
  return {
    evidence,
    workflow: {
      id: `${repo}|${harness ?? ""}|${name}`,
      name,
      kind: "cycle",
      harness,
      repo,
      doors: members.map((member) => doorOf(member, roleOf(member.name))),
      steps: members.map((member) => stepOf(member, orderOf(member.name), stateFiles)),
      transitions,
      stateFiles,
      exit: exit?.value ?? null,
      promptLoop: null,
    },
  };
}

export function doorOf(member: CycleDoor, role: Door["role"]): Door {
  const { name, description, definition } = member;
  const { kind, scope, shownPath: path } = definition;
  return {
    name,
    command: commandOf(member),
    kind: kind === "skill" || kind === "agent" ? kind : "command",
    scope,
    path,
    description,
    role,
    enters: [name],
  };
}

export function stepOf(member: CycleDoor, order: number, stateFiles: Workflow["stateFiles"]): Step {
  const { name, description, definition, agents } = member;
  const filesBy = (who: "readBy" | "writtenBy"): string[] =>
    stateFiles.filter((file) => file[who].includes(name)).map(({ path }) => path);
  const also = [...member.also, ...(definition.prefix ? [name.slice(definition.prefix.length + 1)] : [])];
  return {
    name,
    command: commandOf(member),
    order,
    description,
    path: definition.shownPath,
    agents: agents.map(({ value }) => value),
    reads: filesBy("readBy"),
    writes: filesBy("writtenBy"),
    ...(also.length > 0 ? { also } : {}),
  };
}
