// The waves of a plan: who is in each, what they own and whom they wait for.

import { groupBy } from "../../base/collections.ts";
import type { YamlPath } from "../../base/files/yaml-file.ts";
import type { JsonObject } from "../../base/json.ts";
import type { PlannedAgent, Wave } from "../../domain/plan/plan.ts";
import { clashesAmong } from "./clashes.ts";
import type { PlanPath, ReadFiles } from "./files.ts";
import { fieldsOf, idOf, listOf, numberOf, type PlanIssues, textOf, wordOf } from "./raw-plan.ts";

const MAX_AGENTS = 200;
const MAX_FILES = 5000;
const MAX_GLOBS = 200;
const USABLE_ID = /^(?=.{1,40}$)[a-z\d]+(?:[-_][a-z\d]+)*$/i;
const SCAFFOLD = /^scaffold(?:s|[ -]agent)?(?:\s*\(.*)?$/i;
const LEAD = /^(?:orch(?:estrator)?|lead|human|scout)\b/i;

interface WaveAgent {
  readonly id: string;
  readonly wave: number;
  readonly at: YamlPath;
  readonly fields: JsonObject;
  readonly files: PlanPath[];
  readonly needs: { readonly text: string; readonly at: YamlPath }[];
}

type Agents = readonly WaveAgent[];

interface WaveContext {
  readonly readFiles: ReadFiles;
  readonly issues: PlanIssues;
  isLockfile(path: string): boolean;
}

const needsIn = (value: unknown, at: YamlPath): WaveAgent["needs"] =>
  listOf(value).flatMap((item) => {
    const text = (textOf(fieldsOf(item).agent ?? item) ?? "")
      .slice(0, 1000)
      .replace(/^wave [\d.]+ \((.*)\)$/i, "$1")
      .replace(/(?<!\/)\([^()]*\)/g, "");
    return text.split(/[,;+&]|\band\b|(?<=\])\s*(?=\[)/).flatMap((part) => {
      const one = idOf(part.trim()) ?? "";
      const all = /^[A-Z]\d?(?: [A-Z]\d?)+$/.test(one) ? one.split(" ") : [one];
      return all.filter(Boolean).map((id) => ({ text: id, at }));
    });
  });

function membersIn(fields: JsonObject, { readFiles, issues }: WaveContext): WaveAgent[] {
  const numbers = new Set<number>();
  return listOf(fields.waves).flatMap((value, index) => {
    const wave = fieldsOf(value);
    const at = ["waves", index];
    const written = wave.number ?? wave.wave;
    const number = numberOf(written) ?? index + 1;
    if (written !== undefined && numberOf(written) === undefined)
      issues.refuse("wave", at, `A wave's \`number\` is a number, not "${textOf(written)}".`);
    else if (numbers.has(number))
      issues.refuse("I3", at, `Two waves have the number ${number}, so their order is unknown. Number them apart.`);
    numbers.add(number);
    const agents = listOf(wave.agents);
    if (agents.length === 0) issues.refuse("wave", at, `Wave ${number} has no agents. Add some, or take it out.`);
    return agents.map((one, place) => {
      const agent = fieldsOf(one);
      const here = [...at, "agents", place];
      const files = listOf(agent.files).flatMap((file, nth) => {
        const named = fieldsOf(file);
        const path = named.file ?? named.file_path ?? named.path ?? file;
        return readFiles(path, named.repo ?? agent.repo, [...here, "files", nth]);
      });
      const needs = needsIn(agent.dependencies ?? agent.depends_on, [...here, "dependencies"]);
      const id = idOf(typeof one === "string" ? one : agent.id) ?? "";
      return { id, wave: number, at: here, fields: agent, files, needs };
    });
  });
}

/** Hands each row of the ownership table to its agent, and returns the scaffold agent's files. */
function assignOwnership(fields: JsonObject, members: Agents, { readFiles, issues }: WaveContext): PlanPath[] {
  const byId = groupBy(members, ({ id }) => id);
  return listOf(fields.file_ownership).flatMap((value, index) => {
    const row = fieldsOf(value);
    const at = ["file_ownership", index];
    const written = row.file ?? row.file_path ?? row.path ?? row.files;
    const wave = numberOf(row.wave);
    if (written === undefined) issues.refuse("ownership", at, "A row of the ownership table has no `file`. Add it.");
    const files = listOf(written).flatMap((file) => readFiles(file, row.repo, at));
    const names = files.map(({ path }) => path).join(", ");
    const ids = needsIn(row.agent, at).map(({ text }) => text);
    if (files.length === 0) return [];
    if (!ids.some((id) => byId.has(id)) && (wave === 0 || ids.some((id) => SCAFFOLD.test(id)))) return files;
    const refuse = (message: string): void => issues.refuse("ownership", at, `${names} is given to agent ${message}`);
    for (const id of ids.length > 0 ? ids : [""]) {
      const named = byId.get(id) ?? [];
      const member = named.find((one) => one.wave === wave) ?? named[0];
      if (!member && (id === "" || LEAD.test(id)))
        issues.warn(at, `No agent owns ${names}, and the lead does no agent's work: it will not be changed.`);
      else if (!member) refuse(`${id}, who is in no wave. Add the agent, or correct the row.`);
      else if (wave !== undefined && wave !== member.wave)
        refuse(`${id} in wave ${wave}, but ${id} is in wave ${member.wave}. Correct one of them.`);
      else {
        member.files.push(...files);
        member.needs.push(...needsIn(row.depends_on, at));
      }
    }
    return [];
  });
}

function checkIds(members: Agents, issues: PlanIssues): void {
  const seen = new Set<string>();
  for (const { id, at } of members) {
    const refuse = (message: string): void => issues.refuse("agent", at, message);
    if (id === "") refuse("An agent has no `id`. Give it one, such as A.");
    else if (!USABLE_ID.test(id))
      refuse(`"${id}" cannot go in a branch's name. An id is up to 40 letters and digits, with - or _ between them.`);
    else if (id.toLowerCase() === "scaffold") refuse(`The id "${id}" is reserved. List its files under the scaffolds.`);
    else if (seen.has(id.toLowerCase())) refuse(`Two agents have the id ${id}. Give each its own, in all waves.`);
    seen.add(id.toLowerCase());
  }
}

/** A dependency may also name a file or a wave, or be prose. Only an agent can be waited for. */
function dependenciesOf(member: WaveAgent, members: Agents, issues: PlanIssues): string[] {
  const found = new Set<string>();
  for (const { text, at } of new Map(member.needs.map((need) => [need.text, need])).values()) {
    const id = text.replace(/^([\w-]+)(?::|'s ).*/s, "$1");
    if (id === member.id || SCAFFOLD.test(id)) continue;
    const other = members.find((one) => one.id === id);
    const owners = members.filter((one) => one !== member && one.files.some(({ path }) => path === text));
    const earlier = (other ? [other] : owners).filter(({ wave }) => wave < member.wave);
    const waits = `Agent ${member.id} of wave ${member.wave} depends on`;
    for (const one of earlier) found.add(one.id);
    if (earlier.length > 0) continue;
    const [owner] = owners;
    const fix = `Move ${member.id} to a later wave, or put what they share in a scaffold.`;
    if (other)
      issues.refuse("I3", at, `${waits} ${id} of wave ${other.wave}, whose work is not merged by then. ${fix}`);
    else if (owner)
      issues.warn(at, `${waits} ${text}, and will not see what agent ${owner.id} does to it in wave ${owner.wave}.`);
    else if (USABLE_ID.test(id) && !/^(?:all|root|wave-?\d+)$/i.test(id) && (at[0] === "waves" || id.length < 3))
      issues.refuse("I3", at, `${waits} ${id}, who is in no wave. Correct the id, or take it out.`);
  }
  return [...found];
}

function agentFrom(member: WaveAgent, members: Agents, { issues, isLockfile }: WaveContext): PlannedAgent {
  const { id, at, fields } = member;
  const task = textOf(fields.task ?? fields.prompt ?? fields.description) ?? "";
  const files = [...new Set(member.files.map(({ path }) => path))].filter((path) => !isLockfile(path));
  const repos = [...new Set([...member.files.map(({ repo }) => repo), wordOf(fields.repo)])].flatMap(
    (one) => one ?? [],
  );
  const refuse = (rule: string, message: string): void => issues.refuse(rule, at, `Agent ${id} ${message}.`);
  const but = member.files.length > 0 ? " but lockfiles, which have no owner" : "";
  if (!task) refuse("task", "has no task. Say what it is to do");
  if (files.length === 0) refuse("files", `owns no files${but}. List those that it may change`);
  const several = `has files in ${repos.join(" and ")}, but works in one worktree. Make one agent for each repository`;
  if (repos.length > 1) refuse("repository", several);
  return {
    id,
    role: textOf(fields.role ?? fields.name ?? fields.title),
    task,
    files,
    repo: repos[0] ?? null,
    dependencies: dependenciesOf(member, members, issues),
    harness: wordOf(fields.harness),
    model: wordOf(fields.model),
  };
}

export function wavesFrom(fields: JsonObject, context: WaveContext): { waves: Wave[]; scaffolded: PlanPath[] } {
  const { issues, isLockfile } = context;
  const listed = membersIn(fields, context);
  const members = listed.filter(({ id, wave }) => !(wave === 0 && SCAFFOLD.test(id)));
  const ofWaveZero = listed.filter(({ id, wave }) => wave === 0 && SCAFFOLD.test(id)).flatMap(({ files }) => files);
  const scaffolded = [...ofWaveZero, ...assignOwnership(fields, members, context)];
  const paths = members.flatMap(({ files }) => [...new Set(files.map(({ path }) => path))]);
  const globs = paths.filter((path) => /[*?{]/.test(path.replace(/\/\*\*$/, "")));
  if (members.length > MAX_AGENTS || paths.length > MAX_FILES || globs.length > MAX_GLOBS) {
    const limits = `${MAX_AGENTS} agents, ${MAX_FILES} files and ${MAX_GLOBS} globs`;
    issues.refuse("limit", ["waves"], `A plan holds up to ${limits}. Split it.`);
    return { waves: [], scaffolded };
  }
  checkIds(members, issues);
  const waves = [...groupBy(members, ({ wave }) => wave)].map(([number, inWave]) => {
    const agents = inWave.map((member) => agentFrom(member, members, context));
    const owned = inWave.flatMap(({ id, files }, index) =>
      [...new Map(files.map((file) => [file.path, file])).values()]
        .filter(({ path }) => !isLockfile(path))
        .map((file) => ({ ...file, agent: id, repo: file.repo ?? agents[index]?.repo ?? null })),
    );
    for (const inRepo of groupBy(owned, ({ repo }) => repo).values())
      for (const [{ at }, message] of clashesAmong(inRepo, number)) issues.refuse("I1", at, message);
    return { number, agents };
  });
  return { waves: waves.sort((one, other) => one.number - other.number), scaffolded };
}
