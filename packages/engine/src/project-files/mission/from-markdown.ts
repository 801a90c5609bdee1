// Converts a `mission.md`, and the `tasks.md` beside it, to the shape of a YAML mission.
import type { YamlPath } from "../../base/files/yaml-file.ts";
import { placeIn, quoted } from "../reading/errors.ts";
import type { NumberedLine } from "../reading/text.ts";
import { archetypeBehind, archetypeCalled, type LookupFolders } from "./archetypes.ts";
import type { GivenTask, GivenTeammate, MissionSource } from "./format.ts";
import { isDone, readMissionMarkdown, readTasksMarkdown, type WrittenGate } from "./markdown.ts";
import { freeName } from "./names.ts";

interface SourceFile {
  readonly name: string;
  readonly text: string;
}

/** A part of a mission, with the file and line that it comes from. */
interface Located<Given> {
  readonly place: string;
  readonly given: Given;
}

const TASK_EXAMPLE = "`- [ ] **T1: Title** — owner: mason`";

const isPath = (word: string): boolean => /^[^\s]*(?:\/|\.\w+$)[^\s]*$/.test(word);

/** The gates that every squad has, as people word them. */
const USUAL_GATES: readonly (readonly [words: RegExp, patterns: readonly string[]])[] = [
  [/\bcommit/i, ["git commit"]],
  [/\bpush/i, ["git push"]],
  [/\bpublish|\breleas|\bPRs?\b|pull request/i, ["* publish", "gh pr", "gh release"]],
  [/\bdelet|\bdestruct|\bremov/i, ["rm", "git rm", "git clean", "git reset"]],
];

/** Prose is kept, since charters quote it. A usual gate is the lead's, so giving it to a person takes its patterns. */
function patternsForPerson({ text, isPattern }: WrittenGate): string[] {
  return [text, ...USUAL_GATES.flatMap(([words, patterns]) => (!isPattern && words.test(text) ? patterns : []))];
}

function tasksIn(file: SourceFile): Located<GivenTask>[] {
  const { tasks, unread } = readTasksMarkdown(file.text);
  for (const { line, text } of unread.filter((one) => /^\s*(?:[-*+|]|\d+\.)/.test(one.text)))
    throw new Error(`${placeIn(file.name, line)}: ${quoted(text)} is not a task. Write ${TASK_EXAMPLE}.`);
  const done = new Set(tasks.filter(isDone).map(({ id }) => id));
  return tasks
    .filter((task) => !isDone(task))
    .map(({ line, id, title, owner, produces = [], check = "", isCommand, review, after = [], details = "" }) => {
      // A check or a deliverable that a shell cannot test is left to the reviewer.
      const delivered = produces.filter((one) => !isPath(one)).map((one) => `Delivered: ${one}`);
      const given = {
        id,
        title,
        details,
        owner: owner ?? "",
        produces: produces.filter(isPath).map((path) => path.replace(/^\.escouade\/(?=handoffs\/)/, "")),
        check: isCommand ? check : "",
        review: [review, !isCommand && check, ...delivered].filter(Boolean).join("; "),
        after: after.filter((other) => !done.has(other)),
      };
      return { place: placeIn(file.name, line), given };
    });
}

/** With no list of tasks, each stream becomes an implementer with one task, who owns the paths that it names. */
function teammatesForStreams(streams: readonly NumberedLine[], file: SourceFile, places: LookupFolders) {
  const { codename } = archetypeCalled("implementer", places);
  const names: string[] = [];
  return streams.map(({ line, text }, index) => {
    const name = freeName(codename, names);
    names.push(name);
    const owns = text.split(/[\s`()]+|,\s/).filter((word) => word.includes("/") && /[.*]|\/$/.test(word));
    const tasks = [{ id: `T${index + 1}`, title: text }];
    return { place: placeIn(file.name, line), given: { name, archetype: "implementer", owns, tasks } };
  });
}

/** An owner that the mission does not list owns what its tasks produce. */
function ownersOf(tasks: readonly Located<GivenTask>[], places: LookupFolders): Located<GivenTeammate>[] {
  const firsts = tasks.filter(
    ({ given }, index) => given.owner && tasks.findIndex((one) => one.given.owner === given.owner) === index,
  );
  return firsts.map(({ place, given: { owner: name = "" } }) => {
    const produced = tasks.flatMap(({ given }) => (given.owner === name && given.produces) || []);
    const owns = produced.filter((path) => !path.startsWith("handoffs/"));
    const isResearch = produced.length > 0 && owns.length === 0;
    const archetype = archetypeBehind(name, places) ?? (isResearch ? "researcher" : "implementer");
    return { place, given: { name, archetype, owns } };
  });
}

export function sourceOfMarkdown(
  file: SourceFile,
  tasksFile: SourceFile | undefined,
  places: LookupFolders,
): MissionSource {
  const written = readMissionMarkdown(file.text);
  const { name, objective, criteria, budget, harness } = written;
  const refusal = (fix: string, line?: number): Error => new Error(`${placeIn(file.name, line)}: ${fix}.`);
  if (name === undefined) throw refusal("The mission has no name. Start it with `# Mission: csv-export`");
  if (objective === "") throw refusal("The mission has no objective. Write it under `## Objective`");
  if (criteria.length === 0) throw refusal("The mission has no exit criterion. List them under `## Exit criteria`");
  const labels = "`Lead-gated:`, `Human-gated:`, `Streams:` or `Budget: $10, 15 messages`";
  for (const { line, text } of written.unread)
    throw refusal(`${quoted(text)} is not clear. Write it as ${labels}`, line);

  const tasks = tasksFile ? tasksIn(tasksFile) : [];
  const listed = written.teammates.map(({ line, name: codename, archetype, owns }) => ({
    place: placeIn(file.name, line),
    given: { name: codename, archetype: archetype ?? archetypeBehind(codename, places) ?? "implementer", owns },
  }));
  const unlisted = ownersOf(tasks, places).filter((one) => !listed.some(({ given }) => given.name === one.given.name));
  const teammates =
    tasks.length + listed.length > 0 ? [...listed, ...unlisted] : teammatesForStreams(written.streams, file, places);
  if (tasks.length === 0 && (listed.length > 0 || teammates.length === 0))
    throw refusal(`The mission has no open task. Put a tasks.md beside it, as in ${TASK_EXAMPLE}`);

  const lists: Record<string, readonly Located<unknown>[]> = { tasks, teammates };
  return {
    placeOf: ([key = "", index]: YamlPath) =>
      lists[key]?.[Number(index)]?.place ?? placeIn(file.name, key === "harness" ? written.harnessLine : undefined),
    given: {
      name,
      objective,
      ...(harness && { harness }),
      budget: {
        ...(typeof budget?.usd === "number" && { usd: budget.usd }),
        ...(budget?.messages !== undefined && { messages: budget.messages }),
      },
      exit: criteria.map(({ criterion: { kind, text } }) => ({ [kind]: text })),
      teammates: teammates.map(({ given }) => given),
      tasks: tasks.map(({ given }) => given),
      allow: written.allow.map(({ text }) => text),
      gates: [
        ...written.gates.map(({ text }) => text),
        ...Array.from(new Set(written.humanGates.flatMap(patternsForPerson)), (person) => ({ person })),
      ],
    },
  };
}
