// Converts a teammate or a task, as given in a mission or later, to the form that the journal keeps.
import { posix } from "node:path";
import { isOwned } from "../../base/globs/globs.ts";
import { ownedGlob } from "../../base/globs/ownership.ts";
import type { Mission, Task, Teammate } from "../../domain/squad/mission.ts";
import { at, FieldError, quoted } from "../reading/errors.ts";
import { archetypeCalled, type LookupFolders } from "./archetypes.ts";
import type { GivenAgent, GivenTask, GivenTeammate } from "./format.ts";
import { checkCodename, checkTaskId, slugOfMission } from "./names.ts";

export { GivenTask, GivenTeammate } from "./format.ts";

export type Defaults = NonNullable<Mission["defaults"]>;

const STANDING_REVIEW = "The deliverables do all that the task asks, and nothing else.";
const TIERS = new Map<string | undefined, Teammate["tier"]>([
  ["flash", "flash"],
  ["flash-vision", "flash"],
  ["strong", "strong"],
]);

function deliverableOf(text: string): string {
  const path = posix.normalize(text.trim().replaceAll("\\", "/")).replace(/\/$/, "");
  if (/^(?:\/|~\/|[a-z]:|\.\.?(?:\/|$)|$)|[*?\p{Cc}]/iu.test(path))
    throw new Error(
      `${quoted(text)} cannot be a deliverable. Give one file's path from the checkout, as in src/cart.ts.`,
    );
  return path;
}

/** With a `base`, a field that is not given keeps its value, and an empty text clears it. */
export function taskOf(given: GivenTask, base?: Task): Task {
  at(["id"], () => checkTaskId(given.id));
  const textOf = (key: "title" | "details" | "owner" | "check" | "review"): string | null =>
    (given[key] ?? base?.[key])?.trim() || null;
  const title = textOf("title")?.replace(/\s+/g, " ");
  if (!title) throw new FieldError(["title"], `${given.id} has no title. Say in one line what is to be done.`);
  const produces = given.produces?.map((path, index) => at(["produces", index], () => deliverableOf(path)));
  return {
    id: given.id,
    title,
    details: textOf("details"),
    owner: textOf("owner"),
    produces: produces ?? base?.produces ?? [],
    check: textOf("check"),
    review: textOf("review"),
    after: [...new Set(given.after ?? base?.after)],
  };
}

export function agentOf(
  name: string,
  archetype: string,
  given: GivenAgent,
  defaults: Defaults,
  places: LookupFolders,
): Teammate {
  const kind = at(["archetype"], () => archetypeCalled(archetype, places));
  const harness = given.harness ?? defaults.harness;
  // One harness's model means nothing to another.
  const inherited = harness === defaults.harness ? defaults.models : { flash: null, strong: null };
  const known = { ...inherited, ...given.models };
  const tier = TIERS.get(given.model) ?? kind.tier;
  const named = TIERS.has(given.model) ? undefined : given.model;
  return {
    name,
    archetype,
    guide: kind.guide.trim(),
    owns: [],
    shell: given.shell ?? kind.shell,
    harness,
    tier,
    models: named === undefined ? known : { ...known, strong: known.strong ?? named, [tier]: named },
    charter: given.charter ?? null,
  };
}

export function teammateOf(given: GivenTeammate, defaults: Defaults, places: LookupFolders): Teammate {
  at(["name"], () => checkCodename(given.name));
  if (given.archetype === "forge")
    throw new FieldError(
      ["archetype"],
      "A squad has one Forge, which is set up under `forge`. Choose another archetype.",
    );
  const { checkout } = places;
  const owns = (given.owns ?? []).map((glob, index) => at(["owns", index], () => ownedGlob(glob, checkout, checkout)));
  return { ...agentOf(given.name, given.archetype, given, defaults, places), owns };
}

/** Gives a task to an owner, who must own all that it produces. Everyone may write in the registry's `handoffs/`. */
export function assignTask(task: Task, owner: Teammate, missionName: string, defaults: Defaults): Task {
  if (task.owner !== null && task.owner !== owner.name)
    throw new FieldError(
      ["owner"],
      `${task.id} is listed under ${owner.name}. Remove \`owner\`, or move it to ${task.owner}.`,
    );
  const registry = `.escouade/${slugOfMission(missionName)}/`;
  const produces = task.produces.map((path, index) => {
    if (isOwned(path, owner.owns) || path.startsWith(`${registry}handoffs/`)) return path;
    if (path.startsWith("handoffs/")) return registry + path;
    const fix = `Add it to what ${owner.name} owns, or give the task to its owner.`;
    throw new FieldError(["produces", index], `${task.id} produces ${path}, which ${owner.name} may not write. ${fix}`);
  });
  const isReviewed = defaults.reviewsImplementers && owner.archetype === "implementer";
  return { ...task, owner: owner.name, produces, review: task.review ?? (isReviewed ? STANDING_REVIEW : null) };
}

export const defaultsOf = ({ defaults, forge: { harness, models } }: Mission): Defaults =>
  defaults ?? { harness, models, reviewsImplementers: false };

/** Prepares a teammate who joins in mid-mission. The squad's rules check what depends on the other teammates. */
export function recruitOf(given: GivenTeammate, mission: Mission, places: LookupFolders) {
  const defaults = defaultsOf(mission);
  if (given.name === mission.reviewer.name) throw new Error(`${given.name} is the reviewer. Choose another codename.`);
  const teammate = teammateOf(given, defaults, places);
  const tasks = (given.tasks ?? []).map((task) => assignTask(taskOf(task), teammate, mission.name, defaults));
  return { teammate, tasks };
}
