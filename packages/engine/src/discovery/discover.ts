// Reads definitions and works out the workflows that they describe. No model, and no framework known by name.
import type { Problem } from "../adapter/contract.ts";
import { MAX_DEFINITION_BYTES } from "../adapter/definitions.ts";
import { reasonOf } from "../adapter/files.ts";
import { asText } from "../adapter/json.ts";
import { readText } from "../adapter/text.ts";
import { excerpt, fingerprint } from "../excerpt/excerpt.ts";
import { sortedBy } from "../merge/order.ts";
import { doorKey } from "../workflow/graph.ts";
import type { Step, Workflow } from "../workflow/schema.ts";
import { type Claims, claimsOf, type Names } from "./claims.ts";
import type { Definition } from "./definitions.ts";
import { type Page, pageOf } from "./markdown.ts";
import { maximumIn } from "./old-cues.ts";
import { connectedGroups, depths, withoutAsides } from "./ordering.ts";

interface Document extends Definition, Page {
  readonly text: string;
  readonly description: string;
}

interface Candidate {
  readonly document: Document;
  readonly claims: Claims;
}

export interface Discovery {
  readonly workflows: readonly Workflow[];
  readonly problems: readonly Problem[];
}

export function discover(definitions: readonly Definition[]): Discovery {
  const problems: Problem[] = [];
  const documents = definitions.flatMap((definition): Document[] => {
    try {
      const text = readText(definition.path, MAX_DEFINITION_BYTES);
      const page = pageOf(text);
      const name = (definition.kind === "agent" ? asText(page.frontMatter.name) : undefined) ?? definition.name;
      return [{ ...definition, ...page, name, text, description: excerpt(asText(page.frontMatter.description)) ?? "" }];
    } catch (error) {
      problems.push({ path: definition.path, reason: reasonOf(error) });
      return [];
    }
  });
  // The first of a name hides the others, and a project's own come first.
  const byName = (kinds: readonly Document["kind"][]): Map<string, Document> =>
    new Map(
      sortedBy(
        documents.filter(({ kind }) => kinds.includes(kind)),
        ({ scope }) => [scope],
      )
        .reverse()
        .map((document) => [document.name, document]),
    );
  const [doors, agents] = [byName(["command", "skill"]), byName(["agent"])];
  const names: Names = {
    doors: new Map(Array.from(doors.keys(), (name) => [doorKey(name), name])),
    agents: new Set(agents.keys()),
  };
  const candidateOf = (document: Document): Candidate => ({
    document,
    claims: claimsOf(document.name, document.sentences, names),
  });

  const candidates = Array.from(doors.values(), candidateOf);
  const cycles = connectedGroups(withoutAsides(candidates.flatMap(({ claims }) => claims.ways))).map((group) =>
    cycleOf(
      candidates.filter(({ document }) => group.includes(document.name)),
      agents,
    ),
  );
  const loops = Array.from(byName(["prompt"]).values(), (document) => loopOf(candidateOf(document), agents));
  return { workflows: sortedBy([...cycles, ...loops], ({ id }) => [id]), problems };
}

function stepOf({ document, claims }: Candidate, order: number, agents: ReadonlyMap<string, Document>): Step {
  return {
    name: document.name,
    command: `/${document.name}`,
    order,
    description: document.description,
    path: document.shownPath,
    agents: claims.agents.map((name) => ({
      name,
      path: agents.get(name)?.shownPath ?? null,
      description: agents.get(name)?.description ?? "",
    })),
    reads: claims.reads,
    writes: claims.writes,
  };
}

function stateFilesOf(steps: readonly Step[]): Workflow["stateFiles"] {
  const who = (verb: "reads" | "writes", path: string): string[] =>
    steps.filter((step) => step[verb].includes(path)).map(({ name }) => name);
  return [...new Set(steps.flatMap(({ writes }) => writes))].map((path) => ({
    path,
    writtenBy: who("writes", path),
    readBy: who("reads", path),
  }));
}

function cycleOf(members: readonly Candidate[], agents: ReadonlyMap<string, Document>): Workflow {
  const depth = depths(
    members.map(({ document }) => document.name).sort(),
    members.flatMap(({ claims }) => claims.ways),
  );
  const orderOf = (name: string): number => depth.get(name) ?? 0;
  const ordered = sortedBy(members, ({ document: { name } }) => [orderOf(name), name]);
  const steps = ordered.map((member) => stepOf(member, orderOf(member.document.name), agents));
  const { name: entry = "", harness = null } = ordered[0]?.document ?? {};
  return {
    id: `|${harness}|${entry}`,
    name: entry,
    kind: "cycle",
    harness,
    repo: "",
    doors: ordered.map(({ document: { name, kind, scope, shownPath, description } }) => ({
      name,
      command: `/${name}`,
      kind: kind === "skill" ? "skill" : "command",
      scope,
      path: shownPath,
      description,
      role: orderOf(name) === 0 ? "entry" : "step",
      enters: [name],
    })),
    steps,
    transitions: ordered.flatMap(({ claims }) =>
      claims.ways.map((way) => ({ ...way, back: orderOf(way.to) <= orderOf(way.from) })),
    ),
    stateFiles: stateFilesOf(steps),
    exit: ordered.findLast(({ claims }) => claims.exit)?.claims.exit ?? null,
    promptLoop: null,
  };
}

function loopOf(candidate: Candidate, agents: ReadonlyMap<string, Document>): Workflow {
  const { name: file, text, sentences } = candidate.document;
  const name = file.replace(/\.md$/, "");
  const steps = [{ ...stepOf(candidate, 0, agents), name, command: file }];
  const maxTurns =
    sentences
      .filter((sentence) => /\b(?:loop|iteration|turn)s?\b/i.test(sentence))
      .map(maximumIn)
      .find(Boolean) ?? null;
  return {
    id: `||${name}`,
    name,
    kind: "prompt",
    harness: null,
    repo: "",
    doors: [],
    steps,
    transitions: [],
    stateFiles: stateFilesOf(steps),
    exit: candidate.claims.exit ?? null,
    promptLoop: { via: "file", list: null, prompt: file, fingerprint: fingerprint(text), maxTurns },
  };
}
