// Works out the workflows that some definitions describe. It uses no model, and knows no framework by name.
import { dirname } from "node:path";
import { groupBy, sortedBy } from "../../base/collections.ts";
import { isWithin, statOf } from "../../base/files/paths.ts";
import { statedOrderOf } from "./conductors.ts";
import { commandOf, cycleOf, type FoundWorkflow } from "./cycle.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { Definition } from "./definitions.ts";
import type { Discovery, Evidence, LoneCommand } from "./discovery.ts";
import { type FoundDoor, findDoors } from "./doors.ts";
import { evidenceOf } from "./evidence.ts";
import { firstOfEach } from "./groups.ts";
import { handOversOf } from "./hand-overs.ts";
import { inContext } from "./in-context.ts";
import { MentionFinder } from "./mention-finder.ts";
import { MEANINGS } from "./mentions.ts";
import { loopOf, loopScriptIn } from "./prompt-loop.ts";
import { boilerplateOf, withoutRepeatedText } from "./repeated.ts";
import { filesIn } from "./state-files.ts";
import { SubagentFinder } from "./subagents.ts";
import { TextLoader } from "./text-loader.ts";
import { buildWayGraph, type WayGraph } from "./ways.ts";

/** Past this many commands and skills in one repository, the rest are not read. */
export const MAX_DOORS = 1000;

type Part = Pick<Discovery, "workflows" | "alone" | "evidence">;

export function discover(definitions: readonly Definition[]): Discovery & { readonly consulted: readonly string[] } {
  const loader = new TextLoader();
  // The user's own definitions go with the project's root, and each repository in it has its own.
  const parts = Array.from(groupBy(definitions, ({ repo }) => repo).values(), (own) => discoverIn(own, loader));
  const workflows = sortedBy(
    parts.flatMap((part) => part.workflows),
    ({ repo, steps, id }) => [repo, -steps.length, id],
  );
  const used = new Set(
    workflows.flatMap(({ steps, transitions }) => [
      ...steps.map(({ path }) => path),
      ...transitions.map(({ source }) => source?.path),
    ]),
  );
  const changed = [...loader.consulted].filter((path) => used.has(loader.shownPathOf(path)));
  return {
    // Two groups can share a namespace, so the second is named after its entry.
    workflows: workflows.map((workflow, index) => {
      const entry = workflow.doors.find(({ role }) => role === "entry")?.name ?? "";
      const isSecond = workflows.findIndex(({ id }) => id === workflow.id) < index;
      return isSecond
        ? { ...workflow, name: entry, id: `${workflow.repo}|${workflow.harness ?? ""}|${entry}` }
        : workflow;
    }),
    alone: sortedBy(
      parts.flatMap(({ alone }) => alone),
      ({ repo, name }) => [repo, name],
    ),
    evidence: parts.flatMap(({ evidence }) => evidence),
    problems: loader.problems,
    changedAt: Math.max(0, ...changed.map((path) => statOf(path)?.mtimeMs ?? 0)),
    consulted: [...loader.consulted],
  };
}

function discoverIn(definitions: readonly Definition[], loader: TextLoader): Part {
  const candidates = definitions.filter(({ kind }) => kind !== "script" && kind !== "prompt");
  const excess = candidates[MAX_DOORS];
  if (excess)
    loader.problems.push({
      path: excess.path,
      reason: `only ${MAX_DOORS} definitions are read, and it is one of ${candidates.length}`,
    });
  const { doors, agents } = findDoors(candidates.slice(0, MAX_DOORS), loader);
  const mentions = new MentionFinder(doors);
  const subagents = new SubagentFinder(agents, loader);
  const memberOf = (door: FoundDoor): CycleDoor => ({
    ...door,
    // A usage line names the command itself, and is no loop.
    mentions: door.texts.flatMap((text) => mentions.mentionsIn(text)).filter(({ to }) => to !== door.name),
    agents: subagents.launchedBy(door),
    files: door.texts.flatMap(filesIn),
  });
  const members = inContext(withoutRepeatedText(doors.map(memberOf)));
  const instructions = new Set(members.flatMap((member) => ownFilesOf(member, loader)));
  const endings = new Set(
    [...instructions].flatMap((path) => path.split("/").map((_, index, parts) => parts.slice(index).join("/"))),
  );
  const isDefinition = (path: string): boolean => endings.has(path);
  const folders = firstOfEach(doors, ({ definition }) => definition.folder);
  const guides = new Set(folders.flatMap(({ definition }) => loader.guidesOf(definition)));
  const graph = buildWayGraph(
    members,
    statedOrderOf(members, [...guides], mentions),
    handOversOf(members, isDefinition),
  );

  const limits = [...guides]
    .flatMap((text) => mentions.mentionsIn(text))
    .filter(({ meaning, max }) => meaning === "back" && max !== null);
  const surroundings = {
    namedIn: (line: string) => subagents.namedIn(line),
    isDefinition,
    isRepeated: boilerplateOf(members),
    guideLimits: groupBy(limits, ({ to }) => to),
  };
  const cycles = graph.groups.map((group) =>
    cycleOf(
      members.filter(({ name }) => group.includes(name)),
      graph,
      surroundings,
    ),
  );
  const assembled = [...cycles, ...loopsIn(definitions, loader, memberOf)];
  const ways = assembled.flatMap(({ evidence }) => evidence);
  const placed = new Set(graph.groups.flat());
  return {
    workflows: assembled.map(({ workflow }) => workflow),
    alone: members.filter(({ name }) => !placed.has(name)).map((member) => aloneOf(member, graph)),
    evidence: [...members.flatMap((member) => evidenceFor(member, ways, graph)), ...ways],
  };
}

/** A door's texts, and the files that come with a skill, hold no state of the work. */
function ownFilesOf({ texts, definition }: FoundDoor, loader: TextLoader): string[] {
  const named = texts
    .slice(0, definition.kind === "skill" ? 1 : 0)
    .flatMap((text) => loader.referencesIn(text, definition));
  const shipped = named.map(({ target }) => target).filter(({ path }) => isWithin(path, dirname(definition.path)));
  return [...texts, ...shipped].map(({ shownPath }) => shownPath);
}

function loopsIn(
  definitions: readonly Definition[],
  loader: TextLoader,
  memberOf: (door: FoundDoor) => CycleDoor,
): FoundWorkflow[] {
  const scripts = definitions.flatMap((definition) =>
    definition.kind === "script" ? (loopScriptIn(definition, loader) ?? []) : [],
  );
  const prompts = [...scripts.map(({ prompt }) => prompt), ...definitions.filter(({ kind }) => kind === "prompt")];
  return firstOfEach(prompts, ({ path }) => path).flatMap((definition) => {
    const text = loader.open(definition.path, definition.shownPath);
    if (!text) return [];
    const member = memberOf({ name: definition.name, also: [], definition, description: "", texts: [text] });
    const script = scripts.find(({ prompt }) => prompt.path === definition.path);
    return loopOf(member, text, script);
  });
}

function aloneOf(member: CycleDoor, { indexes, conductors }: WayGraph): LoneCommand {
  const { name, description, definition, mentions } = member;
  const named = indexes.get(name);
  const runs = conductors.get(name);
  const why = runs
    ? `it ${runs.length > 0 ? `runs ${runs.join(", ")} in turn` : "gives the order of other commands"}, and is not one of the steps`
    : named !== undefined
      ? `it names ${named} other commands, so it is an index of them and not a step`
      : mentions.length > 0
        ? "it names other commands, but not as the next step, and none leads to it"
        : "it names no other command, and none leads to it";
  return {
    name,
    command: commandOf(member),
    harness: definition.harness,
    repo: definition.repo,
    path: definition.shownPath,
    description,
    ...(runs?.length ? { runs } : {}),
    why,
  };
}

/** The evidence for a door: its file, its sub-agents, and one line for each door that it names but does not lead to. */
function evidenceFor(
  { name, definition, description, agents, mentions }: CycleDoor,
  ways: readonly Evidence[],
  { indexes }: WayGraph,
): Evidence[] {
  const linked = new Set(
    ways
      .filter(({ about, step, to }) => about === "way" && (step === name || to === name))
      .map(({ step, to, path, line }) => `${step === name ? to : step} ${path} ${line}`),
  );
  const leadsTo = new Set(ways.filter(({ about, step }) => about === "way" && step === name).map(({ to }) => to));
  const ignored = indexes.has(name)
    ? []
    : mentions.filter(
        ({ to, text, sentence }) => !leadsTo.has(to) && !linked.has(`${to} ${text.shownPath} ${sentence.line}`),
      );
  return [
    evidenceOf(
      name,
      "step",
      null,
      { text: definition, sentence: { text: description, line: 1 } },
      `the ${definition.kind}'s own file`,
    ),
    ...agents.map((agent) => evidenceOf(name, "subagent", agent.value.name, agent, "it launches this sub-agent")),
    ...firstOfEach(ignored, ({ to }) => to).map((mention) => {
      const { way, why } = MEANINGS[mention.meaning];
      const reason =
        way === null
          ? why
          : indexes.has(mention.to)
            ? "that one is an index"
            : `${why}, but too slight against the rest, or against the order of the steps`;
      return evidenceOf(name, "ignored", mention.to, mention, reason);
    }),
  ];
}
