// Reads definitions and works out the workflows that they describe. No model, and no framework known by name.
import { groupBy, sortedBy } from "../../base/collections.ts";
import { statOf } from "../../base/files/paths.ts";
import { type Assembled, type CycleDoor, commandOf, cycleOf } from "./cycle.ts";
import type { Definition } from "./definitions.ts";
import type { Alone, Discovery, Evidence } from "./discovery.ts";
import { type FoundDoor, findDoors } from "./doors.ts";
import { evidenceOf } from "./evidence.ts";
import { Library } from "./library.ts";
import { MEANINGS, MentionFinder } from "./mentions.ts";
import { loopOf, playerIn } from "./prompt-loop.ts";
import { filesIn } from "./state-files.ts";
import { SubagentFinder } from "./subagents.ts";
import { type Weighed, weigh } from "./ways.ts";

/** Past this many commands and skills in one repository, the rest are not read. */
const MAX_DOORS = 1000;

type Part = Pick<Discovery, "workflows" | "alone" | "evidence">;

export function discover(definitions: readonly Definition[]): Discovery & { readonly consulted: readonly string[] } {
  const library = new Library();
  // The user's own definitions go with the project's root, and each repository in it has its own.
  const parts = Array.from(groupBy(definitions, ({ repo }) => repo).values(), (own) => discoverIn(own, library));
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
  const changed = [...library.consulted].filter((path) => used.has(library.shownPathOf(path)));
  return {
    // Two groups can share a namespace.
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
    problems: library.problems,
    changedAt: Math.max(0, ...changed.map((path) => statOf(path)?.mtimeMs ?? 0)),
    consulted: [...library.consulted],
  };
}

function discoverIn(definitions: readonly Definition[], library: Library): Part {
  const candidates = definitions.filter(({ kind }) => kind !== "script" && kind !== "prompt");
  const excess = candidates[MAX_DOORS];
  if (excess)
    library.problems.push({
      path: excess.path,
      reason: `only ${MAX_DOORS} definitions are read, and it is one of ${candidates.length}`,
    });
  const { doors, agents } = findDoors(candidates.slice(0, MAX_DOORS), library);
  const mentions = new MentionFinder(doors);
  const subagents = new SubagentFinder(agents, library);
  const memberOf = (door: FoundDoor): CycleDoor => ({
    ...door,
    // A usage line names the command itself, and is no loop.
    mentions: door.texts.flatMap((text) => mentions.mentionsIn(text)).filter(({ to }) => to !== door.name),
    agents: subagents.launchedBy(door),
    files: door.texts.flatMap(filesIn),
  });
  const members = doors.map(memberOf);
  const weighed = weigh(members.map(speakerOf));
  const instructions = new Set(members.flatMap(({ texts }) => texts.map(({ shownPath }) => shownPath)));
  const endings = new Set(
    [...instructions].flatMap((path) => path.split("/").map((_, index, parts) => parts.slice(index).join("/"))),
  );
  const isDefinition = (path: string): boolean => endings.has(path);

  const cycles = weighed.groups.map((group) =>
    cycleOf(
      members.filter(({ name }) => group.includes(name)),
      weighed,
      (line) => subagents.namedIn(line),
      isDefinition,
    ),
  );
  const assembled = [...cycles, ...loopsIn(definitions, library, memberOf)];
  const ways = assembled.flatMap(({ evidence }) => evidence);
  const placed = new Set(weighed.groups.flat());
  return {
    workflows: assembled.map(({ workflow }) => workflow),
    alone: members.filter(({ name }) => !placed.has(name)).map((member) => aloneOf(member, weighed)),
    evidence: [...members.flatMap((member) => evidenceFor(member, ways, weighed)), ...ways],
  };
}

function speakerOf({ name, mentions, agents, files }: CycleDoor): Parameters<typeof weigh>[0][number] {
  const named = (isWrite: boolean): string[] =>
    files.filter((use) => use.isWrite === isWrite).map(({ value }) => value.slice(value.lastIndexOf("/") + 1));
  const writes = new Set(named(true));
  return {
    name,
    mentions,
    launchesSubagents: agents.length > 0,
    writes,
    reads: new Set(named(false).filter((file) => !writes.has(file))),
  };
}

function loopsIn(
  definitions: readonly Definition[],
  library: Library,
  memberOf: (door: FoundDoor) => CycleDoor,
): Assembled[] {
  const players = definitions.flatMap((definition) =>
    definition.kind === "script" ? (playerIn(definition, library) ?? []) : [],
  );
  const prompts = [...players.map(({ prompt }) => prompt), ...definitions.filter(({ kind }) => kind === "prompt")];
  return [...groupBy(prompts, ({ path }) => path).values()].flatMap(([definition]) => {
    const text = definition && library.open(definition.path, definition.shownPath);
    if (!definition || !text) return [];
    const member = memberOf({ name: definition.name, also: [], definition, description: "", texts: [text] });
    return [
      loopOf(
        member,
        text,
        players.find(({ prompt }) => prompt.path === definition.path),
      ),
    ];
  });
}

function aloneOf(member: CycleDoor, { indexes }: Weighed): Alone {
  const { name, description, definition, mentions } = member;
  const named = indexes.get(name);
  const why =
    named !== undefined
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
    why,
  };
}

/** Where a door is defined, what it launches, and one line for each door that it names in vain. */
function evidenceFor(
  { name, definition, description, agents, mentions }: CycleDoor,
  ways: readonly Evidence[],
  { indexes }: Weighed,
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
    ...[...groupBy(ignored, ({ to }) => to).values()].flatMap(([mention]) => {
      if (!mention) return [];
      const { way, why } = MEANINGS[mention.meaning];
      const reason =
        way === null
          ? why
          : indexes.has(mention.to)
            ? "that one is an index"
            : `${why}, but too slight against the rest, or against the order of the steps`;
      return [evidenceOf(name, "ignored", mention.to, mention, reason)];
    }),
  ];
}
