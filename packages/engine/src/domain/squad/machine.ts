// Stand-up, run, rotate, dissolve. The way out of each phase is guarded by its "Done when".
import { and, type SnapshotFrom, setup } from "xstate";
import type { Happening, SquadEvent } from "./events.ts";
import { forgeOf, holderOf, isMet, isServing, type SquadState, teammatesOf } from "./state.ts";

const LIFECYCLE = [
  "run-begun",
  "rotation-begun",
  "rotation-completed",
  "dissolve-begun",
  "archive-begun",
  "squad-archived",
] as const;

type Lifecycle = Happening<(typeof LIFECYCLE)[number]>;
type Step = Lifecycle & { readonly squad: SquadState; readonly isFact: boolean };

const TYPES: ReadonlySet<string> = new Set(LIFECYCLE);
export const isLifecycle = (event: SquadEvent): event is Lifecycle => TYPES.has(event.type);

const unless = (holds: unknown, missing: string): string[] => (holds ? [] : [missing]);

function standUpLacks(squad: SquadState): string[] {
  const forge = forgeOf(squad);
  const seeded = squad.opening.mission.tasks.map(({ id }) => squad.tasks.get(id)?.task.owner);
  return [
    ...unless(squad.terms.exit.length > 0, "the mission has no exit criterion"),
    ...unless(seeded.some(Boolean), "no task has an owner"),
    ...[forge, ...teammatesOf(squad)].flatMap((seat) => {
      const { name } = seat.teammate;
      return seat.charters.length === 0
        ? `${name} has no charter`
        : unless(holderOf(seat)?.status === "live", `${name} is not running`);
    }),
  ];
}

/** The words by which a peer is told of a successor. */
export const successionOf = (name: string, successor: string): string => `${name} is now ${successor}.`;

function rotationLacks(squad: SquadState, name: string): string[] {
  const seat = squad.seats.get(name);
  if (!seat?.rotation) return [`${name} is not being rotated`];
  const { leaver, version, at } = seat.rotation;
  const successor = holderOf(seat);
  const left = squad.members.get(leaver ?? "");
  if (successor?.status !== "live" || successor.charter < version)
    return [`no successor runs from charter v${version}`];
  const news = successionOf(name, successor.id);
  const told = new Set(squad.messages.filter((one) => one.at >= at && one.text.startsWith(news)).map(({ to }) => to));
  const peers = seat.kind === "teammate" ? teammatesOf(squad).filter((peer) => peer !== seat) : [];
  return [
    ...unless(!left || (!isServing(left) && left.isGone), `${leaver} is not retired and gone`),
    ...peers.flatMap(({ teammate }) =>
      unless(told.has(teammate.name), `${teammate.name} has not been told of the successor`),
    ),
    ...[...squad.tasks.values()].flatMap(({ task, status, agent }) =>
      unless(status !== "in progress" || agent !== leaver, `${task.id} is still the leaver's`),
    ),
  ];
}

/** What is missing for a step to be taken. */
export function lacksFor(squad: SquadState, step: Lifecycle): string[] {
  switch (step.type) {
    case "run-begun":
      return standUpLacks(squad);
    case "rotation-begun":
      return [];
    case "rotation-completed":
      return rotationLacks(squad, step.name);
    case "dissolve-begun":
      return step.aborted
        ? []
        : squad.criteria.flatMap((one) =>
            unless(isMet(one), `exit criterion ${one.id} is not met (${one.criterion.text})`),
          );
    case "archive-begun":
      return [...squad.members.values()].flatMap(({ id, name, isGone }) =>
        unless(isGone, `${id} (${name}) is not stopped`),
      );
    case "squad-archived":
      return unless(squad.archive, "the registry has not been archived");
  }
}

const kit = setup({
  types: { events: {} as Step },
  guards: { isDone: ({ event }) => event.isFact || lacksFor(event.squad, event).length === 0 },
});

const isLastRotation = ({ event }: { readonly event: Step }): boolean =>
  [...event.squad.seats].every(([name, { rotation }]) => rotation === null || ("name" in event && event.name === name));
const dissolve = { guard: "isDone", target: "dissolve" } as const;

export const squadMachine = kit.createMachine({
  id: "squad",
  initial: "stand-up",
  states: {
    "stand-up": { on: { "run-begun": { guard: "isDone", target: "run" }, "dissolve-begun": dissolve } },
    run: { on: { "rotation-begun": "rotate", "dissolve-begun": dissolve } },
    // The other teammates work on during a rotation, and may be rotated too.
    rotate: {
      on: {
        "rotation-begun": { target: "rotate" },
        "rotation-completed": [
          { guard: and(["isDone", isLastRotation]), target: "run" },
          { guard: "isDone", target: "rotate" },
        ],
        "dissolve-begun": dissolve,
      },
    },
    dissolve: {
      on: {
        "archive-begun": { guard: "isDone", target: "dissolve" },
        "squad-archived": { guard: "isDone", target: "dissolved" },
      },
    },
    dissolved: { type: "final" },
  },
});

export type SquadSnapshot = SnapshotFrom<typeof squadMachine>;
