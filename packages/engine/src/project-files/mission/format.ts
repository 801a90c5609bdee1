// A mission as a person writes it.
import { Schema } from "effect";
import type { YamlPath } from "../../base/files/yaml-file.ts";

const { optionalKey: optional } = Schema;

const Text = Schema.String.check(Schema.isPattern(/\S/, { message: "Expected some text, and this is empty" }));
const Texts = Schema.Array(Text);
const Minutes = Schema.Finite.check(Schema.isGreaterThan(0), Schema.isLessThanOrEqualTo(24 * 60));
const Models = Schema.Struct({ flash: optional(Text), strong: optional(Text) });

const about = <Field extends Schema.Top>(field: Field, description: string) =>
  optional(field.annotate({ description }));

export const GivenTask = Schema.Struct({
  id: Text.annotate({ description: "Such as T1." }),
  title: about(Text, "One line. A new task needs it."),
  details: about(Schema.String, "All that its owner needs to know."),
  owner: about(Schema.String, "A codename. With none, any teammate may claim it."),
  produces: about(Texts, "Files that must exist when it is done, from the checkout."),
  check: about(Schema.String, "A shell command that must pass."),
  review: about(Schema.String, "What a validator with a clean context must find true."),
  after: about(Texts, "The ids of tasks that must be completed first."),
});
export type GivenTask = typeof GivenTask.Type;

/** The settings that any agent of a squad can have. */
export const GivenAgent = Schema.Struct({
  harness: about(Text, "By default, the mission's."),
  model: about(Text, "flash, strong, or a model's name."),
  models: about(Models, "Its own model at each tier."),
  charter: about(Text, "Version 1 as it stands. By default the Forge drafts it."),
  shell: about(Schema.Boolean, "Whether it may run commands. By default, as its archetype says."),
});
export type GivenAgent = typeof GivenAgent.Type;

export const GivenTeammate = Schema.Struct({
  name: Text.annotate({ description: "Its codename, in lower case." }),
  archetype: Text.annotate({ description: "implementer, researcher, validator, watcher, inspector, or your own." }),
  owns: about(Texts, "Paths or globs that it alone may write, from the checkout."),
  ...GivenAgent.fields,
  tasks: optional(Schema.Array(GivenTask)),
});
export type GivenTeammate = typeof GivenTeammate.Type;

export const GivenMission = Schema.Struct({
  name: Text,
  objective: Text,
  harness: optional(Text),
  models: optional(Models),
  budget: optional(
    Schema.Struct({
      usd: optional(Schema.Finite.check(Schema.isGreaterThan(0))),
      messages: optional(Schema.Natural),
    }),
  ),
  exit: Schema.Array(Schema.Struct({ check: optional(Text), review: optional(Text) })),
  teammates: Schema.Array(GivenTeammate),
  tasks: optional(Schema.Array(GivenTask)),
  allow: optional(Texts),
  gates: optional(Schema.Array(Schema.Union([Text, Schema.Struct({ person: Text })]))),
  forge: optional(GivenAgent),
  deputy: optional(Schema.Boolean),
  worktree: optional(Schema.Boolean),
  sweepMinutes: optional(Minutes),
  checkMinutes: optional(Minutes),
});
export type GivenMission = typeof GivenMission.Type;

/** A mission as it was read. `placeOf` says where a part of it stands, as in `mission.yml, line 3`. */
export interface MissionSource {
  readonly given: GivenMission;
  placeOf(path: YamlPath): string;
}
