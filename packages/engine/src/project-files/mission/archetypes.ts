// The kinds of teammate. They ship as files, which a user or a project overrides or adds to.
import { existsSync } from "node:fs";
import { Schema } from "effect";
import { Tier } from "../../domain/squad/mission.ts";
import { shipped } from "../../store/shipped.ts";
import { quoted, readOrExplain } from "../reading/errors.ts";
import { parseYaml } from "../reading/lenient-yaml.ts";
import { allOverridable, type OverridableFile, textOf } from "../reading/overridable.ts";

export interface LookupFolders {
  readonly dataFolder: string;
  readonly checkout: string;
}

const Archetype = Schema.Struct({
  codename: Schema.NonEmptyString,
  tier: Tier,
  shell: Schema.Boolean,
  guide: Schema.NonEmptyString,
});
type Archetype = typeof Archetype.Type;

const filesAround = ({ dataFolder, checkout }: LookupFolders) => allOverridable("archetypes", dataFolder, checkout);

function read(file: OverridableFile): Archetype {
  const text = readOrExplain(file.path, () => textOf(file));
  const { given, placeOf } = parseYaml(Archetype, text, file.path);
  // As with patterns, cloning a repository must not hand out a shell.
  if (given.shell && file.origin === "project" && !shipsWithShell(file.name))
    throw new Error(
      `${placeOf(["shell"])}: A repository's archetype cannot grant \`shell\`. Grant it in the mission, or copy the file to \`archetypes/\` in the data folder.`,
    );
  return given;
}

function shipsWithShell(name: string): boolean {
  const path = shipped(`archetypes/${encodeURIComponent(name)}.yml`);
  return existsSync(path) && read({ name, path, origin: "built-in" }).shell;
}

export function archetypeCalled(name: string, places: LookupFolders): Archetype {
  const files = filesAround(places);
  const file = files.find((one) => one.name === name);
  if (file) return read(file);
  const names = files.map((one) => one.name).filter((one) => one !== "forge");
  throw new Error(`There is no archetype ${quoted(name)}. Use one of ${names.join(", ")}.`);
}

/** Finds the archetype that a codename suggests: `scout` and `scout-2` are researchers. */
export const archetypeBehind = (codename: string, places: LookupFolders): string | undefined =>
  filesAround(places).find((file) => read(file).codename === codename.replace(/-?(?<!\d)\d+$/, ""))?.name;
