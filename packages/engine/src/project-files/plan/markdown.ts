// Converts a Markdown plan to the keys of the YAML form.

import { groupBy } from "../../base/collections.ts";
import { reasonOf } from "../../base/errors.ts";
import type { YamlPath } from "../../base/files/yaml-file.ts";
import type { JsonObject } from "../../base/json.ts";
import { placeIn } from "../reading/errors.ts";
import { rowsIn, type TableRow } from "./outline.ts";
import { backtickedIn, fieldsOf, idOf, listOf, looseYamlIn, numberOf, type RawPlan, yamlIn } from "./raw-plan.ts";
import { AGENT_COLUMN, cellOf, FILE_COLUMN, rowsOf, type Sections, sectionsOf, within } from "./sections.ts";

/** Reads an agent's prompt from a file of its own. `link` is that file's path, if the plan gives one. */
export type PromptOf = (agent: string, link: string | undefined) => string | undefined;

const PROMPT_LINK = /\bIMPL-[\w.-]{1,100}-agents\/agent-([\w-]+)\.md/g;

export const COMPLETE_MARK = /^<!--\s*(?:SAW|polywave):COMPLETE\b.*-->/i;

/** Under this key, each object records the line that it came from. */
const LINE = Symbol("place");
type WithLine = JsonObject & { readonly [LINE]?: number };

/** Finds a line such as `Verdict: X` or `- **Test command:** X`. */
function findLabel(lines: readonly string[], label: string): { value: string; line: number } | undefined {
  const pattern = new RegExp(`^(?:[-*] |#+ )?[*\`]*(?:${label})[*\`]*:(?:\\*\\*)?(.*)`, "i");
  const line = lines.findIndex((one) => pattern.test(one));
  return line < 0 ? undefined : { value: pattern.exec(lines[line] ?? "")?.[1]?.trim() ?? "", line };
}

/** The text between two lines, without any horizontal rule at its end. */
function textIn(lines: readonly string[], from: number, to: number): string {
  const own = lines.slice(from, to);
  const end = own.findLastIndex((line) => !/^[\s-]*$/.test(line)) + 1;
  return own.slice(0, end).join("\n").trim();
}

function rowFrom(row: TableRow, columns: Readonly<Record<string, RegExp>>): WithLine {
  const cells = Object.entries(columns).map(([key, name]) => [key, cellOf(row, name)?.text.replaceAll("\\|", "|")]);
  return { ...Object.fromEntries(cells), [LINE]: row.line };
}

function ownershipIn(sections: Sections): WithLine[] {
  const fence = sections.fences.find(({ info }) => info.includes("impl-file-ownership"));
  const inSection = rowsOf(sections, "ownership");
  const rows = inSection.length > 0 || !fence ? inSection : rowsIn(sections.lines, fence.line, fence.end);
  const columns = { file: FILE_COLUMN, agent: AGENT_COLUMN, wave: /^wave/, depends_on: /^dep/, repo: /^repo/ };
  return rows.filter((row) => cellOf(row, AGENT_COLUMN)).map((row) => rowFrom(row, columns));
}

function contractsIn({ lines, headings, topics }: Sections): JsonObject[] {
  const span = topics.get("contracts");
  if (!span) return [];
  const inside = within(headings, span);
  const parts = [{ line: span.line, text: "Interface contracts" }, ...inside];
  return parts
    .map(({ line, text }, index) => ({
      name: text,
      definition: textIn(lines, line + 1, inside[index]?.line ?? span.end),
    }))
    .filter(({ definition }) => definition);
}

/** Reads each agent's wave from the wave structure, and its dependencies from the dependency graph. */
function graphIn({ lines, topics }: Sections) {
  const waves = new Map<string, number>();
  const needs = new Map<string, string[]>();
  const idsIn = (text: string): string[] => [...text.matchAll(/\[([A-Z]\d?)\]/g)].flatMap((found) => found[1] ?? []);
  const linesOf = (span: { line: number; end: number } | undefined) => (span ? lines.slice(span.line, span.end) : []);
  for (const line of linesOf(topics.get("structure"))) {
    const [, number, rest = ""] = /^\W*Wave (\d+(?:\.\d+)?)([^<(←]*)/.exec(line) ?? [];
    for (const id of idsIn(rest)) waves.set(id, Number(number));
  }
  let agent: string | undefined;
  for (const line of linesOf(topics.get("graph"))) {
    agent = /^\s*\[(\w+)\]/.exec(line)?.[1] ?? (/^\S/.test(line) ? undefined : agent);
    const others = /^\s*depends on:((?:[\s,]*\[\w+\])+)/i.exec(line)?.[1];
    if (agent && others) needs.set(agent, [...(needs.get(agent) ?? []), ...idsIn(others)]);
  }
  return { waves, needs };
}

function wavesIn(sections: Sections, rows: readonly WithLine[], promptOf: PromptOf): WithLine[] {
  const { waves, needs } = graphIn(sections);
  const links = new Map(
    [...sections.prose.join("\n").matchAll(PROMPT_LINK)].map(([link, id]) => [id?.toLowerCase(), link]),
  );
  const linkOf = (id: string): string | undefined => links.get(id.toLowerCase());
  const rowsBy = groupBy(rows, (row) => idOf(row.agent) ?? "");
  const waveOf = (id: string): number => numberOf(rowsBy.get(id)?.[0]?.wave) ?? waves.get(id) ?? 1;
  const agents: (WithLine & { wave: number })[] = sections.agents.map(({ id, role, wave, line, end }) => {
    const own = textIn(sections.lines, line + 1, end);
    const task = [own, promptOf(id, linkOf(id))].filter(Boolean).join("\n\n");
    // Only the first lines are settings: further down, `model:` may be code.
    const top = own.split(/^(?:#|```|~~~)/m, 1)[0]?.split("\n", 8) ?? [];
    const [harness, model] = ["harness", "model"].map((key) => /^\S+$/.exec(findLabel(top, key)?.value ?? "")?.[0]);
    return { id, role, task, harness, model, dependencies: needs.get(id), wave: wave ?? waveOf(id), [LINE]: line };
  });
  for (const [id, [row]] of rowsBy) {
    const task = agents.some((agent) => agent.id === id) ? undefined : promptOf(id, linkOf(id));
    if (task) agents.push({ id, task, dependencies: needs.get(id), wave: waveOf(id), [LINE]: row?.[LINE] ?? 0 });
  }
  return [...groupBy(agents, ({ wave }) => wave)].map(([number, all]) => ({ number, agents: all }));
}

/** Quality gates are YAML, in a fence or not, and may have prose around them. */
function gatesIn({ lines, topics }: Sections, name: string): RawPlan | undefined {
  const span = topics.get("gates");
  const section = span ? lines.slice(span.line, span.end) : [];
  const from = section.findIndex((line) => /^\s*- (?:type|command):/.test(line));
  if (!span || from < 0) return undefined;
  const length = section.slice(from).findIndex((line) => !/^(?:\s(?!\s*```)|- \w+:|#(?!#)|$)/.test(line));
  const list = section.slice(from, length < 0 ? undefined : from + length).join("\n");
  return looseYamlIn(`gates:\n${list}`, name, span.line + from - 1);
}

function reportsIn({ reports }: Sections, name: string): JsonObject {
  const entries = [...reports].map(([id, { body, line }]) => {
    try {
      return [id, { ...yamlIn(body, name, line + 1).fields, [LINE]: line }];
    } catch (error) {
      return [id, { unreadable: reasonOf(error), [LINE]: line }];
    }
  });
  return Object.fromEntries(entries);
}

/** Throws if the YAML of the plan's gates or settings is not valid. */
export function markdownIn(text: string, name: string, promptOf: PromptOf): RawPlan {
  const sections = sectionsOf(text);
  const { lines, fences, agents, title } = sections;
  const head = lines.slice(0, agents[0]?.line);
  const verdict = findLabel(head, "(?:suitability )?verdict|suitability(?: assessment)?");
  const roots = findLabel(lines.slice(0, sections.start), "repo(?:sitory|sitories|s)?")?.value ?? "";
  const quoted = backtickedIn(roots);
  const settings = fences.find(({ info }) => /\btype=["']?escouade\b/.test(info));
  const workshop = settings && yamlIn(settings.body, name, settings.line + 1);
  const gates = gatesIn(sections, name);
  const ownership = ownershipIn(sections);
  const scaffold = {
    file: FILE_COLUMN,
    contents: /^(?:contents?|descr|purpose)/,
    import_path: /^import/,
    status: /^status/,
    repo: /^repo/,
  };
  const gate = { type: /^(?:type|gate)/, command: /^command/, required: /^required/, timing: /^timing/ };
  const { reactions, ...escouade } = fieldsOf(workshop?.fields.escouade ?? workshop?.fields);
  const fields: JsonObject = {
    title: title?.text.replace(/^IMPL\b[\s:–—-]*/, ""),
    verdict: verdict?.value,
    test_command: findLabel(head, "test[_ ]command")?.value,
    lint_command: findLabel(head, "lint[_ ]command")?.value,
    repositories: quoted.length > 0 ? quoted : roots.split(","),
    state: head.some((line) => COMPLETE_MARK.test(line)) ? "COMPLETE" : undefined,
    quality_gates: gates?.fields ?? rowsOf(sections, "gates", gate.command).map((row) => rowFrom(row, gate)),
    scaffolds: rowsOf(sections, "scaffolds").map((row) => rowFrom(row, scaffold)),
    interface_contracts: contractsIn(sections),
    file_ownership: ownership,
    waves: wavesIn(sections, ownership, promptOf),
    completion_reports: reportsIn(sections, name),
    reactions,
    escouade,
  };

  function placeOf(path: YamlPath): string {
    if (path[0] === "escouade" && workshop) return workshop.placeOf(path.slice("escouade" in workshop.fields ? 0 : 1));
    if (path[0] === "quality_gates" && gates) return gates.placeOf(path.slice(1));
    let value: unknown = fields;
    let line = path[0] === "verdict" ? verdict?.line : undefined;
    for (const key of path) {
      value = typeof key === "number" ? listOf(value)[key] : fieldsOf(value)[key];
      line = (value as WithLine | undefined)?.[LINE] ?? line;
    }
    return line === undefined ? name : placeIn(name, line + 1);
  }
  return { fields, placeOf };
}
