// A mission as the journal keeps it: checked, with its defaults and its archetypes filled in.
import { Schema } from "effect";
import { MaybeNumber, MaybeText, Texts } from "../schemas.ts";

export const Tier = Schema.Literals(["flash", "strong"]);
export type Tier = typeof Tier.Type;

export const Task = Schema.Struct({
  id: Schema.String,
  title: Schema.String,
  details: MaybeText,
  /** A codename. A task with none may be claimed. */
  owner: MaybeText,
  /** Paths from the checkout. */
  produces: Texts,
  /** A shell command. */
  check: MaybeText,
  /** What a validator with a clean context must find true. */
  review: MaybeText,
  after: Texts,
});
export type Task = typeof Task.Type;

export const Teammate = Schema.Struct({
  name: Schema.String,
  archetype: Schema.String,
  /** The archetype's text, from which the Forge starts. */
  guide: Schema.String,
  /** Globs from the checkout. */
  owns: Texts,
  shell: Schema.Boolean,
  harness: Schema.String,
  tier: Tier,
  /** The teammate's model at each tier. Null is the harness's default. */
  models: Schema.Struct({ flash: MaybeText, strong: MaybeText }),
  /** The first charter word for word, if the mission gives it. */
  charter: MaybeText,
});
export type Teammate = typeof Teammate.Type;

export const Criterion = Schema.Struct({ kind: Schema.Literals(["check", "review"]), text: Schema.String });
export type Criterion = typeof Criterion.Type;

/** What the lead may change in mid-mission. */
export const Terms = Schema.Struct({
  objective: Schema.String,
  exit: Schema.Array(Criterion),
  budget: Schema.Struct({ usd: MaybeNumber, messages: Schema.Natural }),
  /** The policy's patterns. Only a person answers `humanGates`. */
  allow: Texts,
  gates: Texts,
  humanGates: Texts,
});
export type Terms = typeof Terms.Type;

export const Mission = Schema.Struct({
  ...Terms.fields,
  name: Schema.String,
  teammates: Schema.Array(Teammate),
  tasks: Schema.Array(Task),
  forge: Teammate,
  /** Whether a deputy shares the first charters with the Forge. */
  deputy: Schema.Boolean,
  /** Each review is done by a fresh agent of this kind. */
  reviewer: Teammate,
  worktree: Schema.Boolean,
  sweepMs: Schema.Finite,
  checkMs: Schema.Finite,
  /** What a teammate who joins later starts from. An observed squad has none. */
  defaults: Schema.optionalKey(
    Schema.Struct({ harness: Schema.String, models: Teammate.fields.models, reviewsImplementers: Schema.Boolean }),
  ),
});
export type Mission = typeof Mission.Type;
