// A workflow as its file holds it: keys in a fixed order, and nothing of one machine.
import type { Transition, Workflow } from "../../domain/workflow/schema.ts";
import type { SavedWorkflow } from "./format.ts";

const ABSOLUTE = /^(?:[/\\]|[a-z]:[/\\])/i;
/** In prose `/api/users` is no path, so only the usual roots count. */
const IN_PROSE = /(?<![\w.~/:-])(?:\/(?:home|Users|root|tmp|var|opt|mnt|private)\/|[A-Z]:\\)[^\s`'")]+/g;

const cut = (path: string): string => (ABSOLUTE.test(path) ? (path.split(/[/\\]/).findLast(Boolean) ?? "") : path);
const prose = (text: string): string => text.replace(IN_PROSE, cut);

const savedWay = ({ from, to, back, condition, max }: Transition): Transition => ({
  from,
  to,
  back,
  condition: condition && prose(condition),
  max,
});

export function toSaved(workflow: Workflow): SavedWorkflow {
  const { id, name, kind, harness, repo, doors, steps, transitions, stateFiles, exit, promptLoop: loop } = workflow;
  return {
    id,
    name,
    kind,
    harness,
    repo: cut(repo),
    doors: doors.map((door) => {
      const checkers = transitions
        .filter(({ from, to }) => from === door.name && to === from)
        .map(({ checker }) => checker ?? null);
      return {
        name: door.name,
        command: door.command,
        kind: door.kind,
        scope: door.scope,
        path: cut(door.path),
        description: prose(door.description),
        role: door.role,
        enters: door.enters,
        ...(checkers.some(Boolean) && { checkers }),
      };
    }),
    steps: steps.map((step) => ({
      name: step.name,
      command: step.command,
      order: step.order,
      description: prose(step.description),
      path: cut(step.path),
      agents: step.agents.map((agent) => ({
        name: agent.name,
        path: agent.path && cut(agent.path),
        description: prose(agent.description),
      })),
      reads: step.reads.map(cut),
      writes: step.writes.map(cut),
      ...(step.guessed && { guessed: true }),
      ...(!!step.also?.length && { also: step.also }),
    })),
    transitions: transitions.map(savedWay),
    stateFiles: stateFiles.map(({ path, writtenBy, readBy }) => ({ path: cut(path), writtenBy, readBy })),
    exit: exit && prose(exit),
    promptLoop: loop && {
      via: loop.via,
      prompt: cut(loop.prompt),
      list: loop.list && cut(loop.list),
      steps: (loop.steps ?? []).map(({ n, text }) => ({ n, text: prose(text) })),
      returns: (loop.returns ?? []).map(savedWay),
      maxTurns: loop.maxTurns,
      ...(loop.fingerprint !== "" && { fingerprint: loop.fingerprint }),
    },
  };
}

const wholeWay = (way: SavedWorkflow["transitions"][number]): Transition => ({
  ...way,
  condition: way.condition ?? null,
  max: way.max ?? null,
});

export function fromSaved(saved: SavedWorkflow): Workflow {
  const { promptLoop: loop } = saved;
  const checkersOf = new Map(saved.doors.map(({ name, checkers = [] }) => [name, [...checkers]]));
  return {
    ...saved,
    harness: saved.harness ?? null,
    doors: saved.doors.map(({ checkers: _checkers, ...door }) => door),
    steps: saved.steps.map((step) => ({
      ...step,
      agents: step.agents.map((agent) => ({ ...agent, path: agent.path ?? null })),
    })),
    transitions: saved.transitions.map((way) => {
      const checker = way.from === way.to ? checkersOf.get(way.from)?.shift() : undefined;
      return { ...wholeWay(way), ...(checker ? { checker } : {}) };
    }),
    exit: saved.exit ?? null,
    promptLoop: loop
      ? {
          ...loop,
          list: loop.list ?? null,
          steps: loop.steps ?? [],
          returns: (loop.returns ?? []).map(wholeWay),
          maxTurns: loop.maxTurns ?? null,
          fingerprint: loop.fingerprint ?? "",
        }
      : null,
  };
}
