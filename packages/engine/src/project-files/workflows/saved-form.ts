// Converts a workflow to and from its file's form, which has keys in a fixed order and no machine's paths.
import type { StateFile, Transition, Workflow } from "../../domain/workflow/schema.ts";
import type { SavedWorkflow } from "./format.ts";

const ABSOLUTE = /^(?:[/\\]|[a-z]:[/\\])/i;
/** In prose `/api/users` is no path, so only the usual roots count. */
const IN_PROSE = /(?<![\w.~/:-])(?:\/(?:home|Users|root|tmp|var|opt|mnt|private)\/|[A-Z]:\\)[^\s`'")]+/g;

const withoutFolders = (path: string): string =>
  ABSOLUTE.test(path) ? (path.split(/[/\\]/).findLast(Boolean) ?? "") : path;
const prose = (text: string): string => text.replace(IN_PROSE, withoutFolders);

const savedTransition = ({ from, to, back, condition, max }: Transition): Transition => ({
  from,
  to,
  back,
  condition: condition && prose(condition),
  max,
});

const savedFile = ({ path, writtenBy, readBy }: StateFile): StateFile => ({
  path: withoutFolders(path),
  writtenBy,
  readBy,
});

/** A loop names its list by a path, and its file holds that whole state file. */
const savedList = (list: string, stateFiles: readonly StateFile[]): StateFile =>
  savedFile(stateFiles.find(({ path }) => path === list) ?? { path: list, writtenBy: [], readBy: [] });

export function toSaved(workflow: Workflow): SavedWorkflow {
  const { id, name, kind, harness, repo, doors, steps, transitions, stateFiles, exit, promptLoop: loop } = workflow;
  return {
    id,
    name,
    kind,
    harness,
    repo: withoutFolders(repo),
    doors: doors.map((door) => {
      const checkers = transitions
        .filter(({ from, to }) => from === door.name && to === from)
        .map(({ checker }) => checker ?? null);
      const doubtful = transitions
        .filter(({ from, isDoubtful }) => from === door.name && isDoubtful)
        .map(({ to }) => to);
      const mined = transitions
        .filter(({ from, witness }) => from === door.name && witness === "history")
        .map(({ to }) => to);
      return {
        name: door.name,
        command: door.command,
        kind: door.kind,
        scope: door.scope,
        path: withoutFolders(door.path),
        description: prose(door.description),
        role: door.role,
        enters: door.enters,
        ...(checkers.some(Boolean) && { checkers }),
        ...(doubtful.length > 0 && { doubtful }),
        ...(mined.length > 0 && { mined }),
      };
    }),
    steps: steps.map((step) => ({
      name: step.name,
      command: step.command,
      order: step.order,
      description: prose(step.description),
      path: withoutFolders(step.path),
      agents: step.agents.map((agent) => ({
        name: agent.name,
        path: agent.path && withoutFolders(agent.path),
        description: prose(agent.description),
      })),
      reads: step.reads.map(withoutFolders),
      writes: step.writes.map(withoutFolders),
      ...(step.guessed && { guessed: true }),
      ...(!!step.also?.length && { also: step.also }),
    })),
    transitions: transitions.map(savedTransition),
    stateFiles: stateFiles.map(savedFile),
    exit: exit && prose(exit),
    promptLoop: loop && {
      via: loop.via,
      prompt: withoutFolders(loop.prompt),
      list: loop.list ? savedList(loop.list, stateFiles) : null,
      steps: (loop.steps ?? []).map(({ n, text }) => ({ n, text: prose(text) })),
      returns: (loop.returns ?? []).map(savedTransition),
      maxTurns: loop.maxTurns,
      ...(loop.fingerprint !== "" && { fingerprint: loop.fingerprint }),
    },
  };
}

const wholeTransition = (transition: SavedWorkflow["transitions"][number]): Transition => ({
  ...transition,
  condition: transition.condition ?? null,
  max: transition.max ?? null,
});

export function fromSaved(saved: SavedWorkflow): Workflow {
  const { promptLoop: loop } = saved;
  const checkersOf = new Map(saved.doors.map(({ name, checkers = [] }) => [name, [...checkers]]));
  const doors = new Map(saved.doors.map((door) => [door.name, door]));
  return {
    ...saved,
    harness: saved.harness ?? null,
    doors: saved.doors.map(({ checkers: _checkers, doubtful: _doubtful, mined: _mined, ...door }) => door),
    steps: saved.steps.map((step) => ({
      ...step,
      agents: step.agents.map((agent) => ({ ...agent, path: agent.path ?? null })),
    })),
    transitions: saved.transitions.map((transition) => {
      const checker = transition.from === transition.to ? checkersOf.get(transition.from)?.shift() : undefined;
      const { doubtful, mined } = doors.get(transition.from) ?? {};
      return {
        ...wholeTransition(transition),
        ...(checker ? { checker } : {}),
        ...(mined?.includes(transition.to) && { witness: "history" as const }),
        ...(doubtful?.includes(transition.to) && { isDoubtful: true }),
      };
    }),
    exit: saved.exit ?? null,
    promptLoop: loop
      ? {
          ...loop,
          list: typeof loop.list === "string" ? loop.list : (loop.list?.path ?? null),
          steps: loop.steps ?? [],
          returns: (loop.returns ?? []).map(wholeTransition),
          maxTurns: loop.maxTurns ?? null,
          fingerprint: loop.fingerprint ?? "",
        }
      : null,
  };
}
