// Placeholders, in the events of an observed squad, for what its records do not say.
import type { SquadOpening } from "./events.ts";
import type { Task, Teammate } from "./mission.ts";

export const DEFAULT_MESSAGES = 15;

/** For an agent whose id is not on record. No real id has a space. */
export const standInId = (name: string, generation: number): string => `${name} ${generation}`;
export const isStandIn = (id: string): boolean => id.includes(" ");

export const teammateCalled = (name: string, archetype = "", model: string | null = null): Teammate => ({
  name,
  archetype,
  guide: "",
  owns: [],
  shell: false,
  harness: "",
  tier: "flash",
  models: { flash: model, strong: model },
  charter: null,
});

export const taskCalled = (id: string, title = "", owner: string | null = null): Task => ({
  id,
  title,
  details: null,
  owner,
  produces: [],
  check: null,
  review: null,
  after: [],
});

interface KnownMission {
  readonly id: string;
  readonly name: string;
  readonly at: number;
  readonly teammates?: readonly Teammate[];
  readonly tasks?: readonly Task[];
}

export const openingOf = ({ id, name, at, teammates = [], tasks = [] }: KnownMission): SquadOpening => ({
  type: "squad-opened",
  at,
  id,
  slug: name,
  project: "",
  checkout: "",
  registry: "",
  lead: "agent",
  parent: null,
  suitability: null,
  lessons: "",
  utcOffset: 0,
  mission: {
    name,
    objective: "",
    exit: [],
    budget: { usd: null, messages: DEFAULT_MESSAGES },
    allow: [],
    gates: [],
    humanGates: [],
    teammates,
    tasks,
    forge: teammateCalled("forge", "forge"),
    deputy: false,
    reviewer: teammateCalled("reviewer"),
    worktree: false,
    sweepMs: 0,
    checkMs: 0,
  },
});
