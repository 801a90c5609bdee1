// The plugins that are installed and enabled, each with the places that its definitions are loaded from.
import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import {
  asObject,
  asObjects,
  asText,
  type DefinitionFolder,
  type JsonObject,
  parseObject,
  readText,
} from "@escouade/engine/adapter";

const KINDS = ["command", "skill", "agent"] as const;
const MAX_PATHS = 200;

function readJson(path: string): JsonObject {
  return (existsSync(path) && parseObject(readText(path, 2 ** 22))) || {};
}

/** A manifest that cannot be read leaves the plugin its usual folders. */
function readManifest(folder: string, name: string): JsonObject {
  try {
    return readJson(join(folder, ".claude-plugin", name));
  } catch {
    return {};
  }
}

/** A manifest gives one path, a list of them, or a table of entries that each have a `source`. */
function pathsIn(value: unknown): string[] {
  const written = Array.isArray(value)
    ? value
    : [value, ...asObjects(Object.values(asObject(value) ?? {})).map(({ source }) => source)];
  return written.slice(0, MAX_PATHS).flatMap((path) => asText(path) ?? []);
}

/** The usual folders, then what the plugin's manifest or its entry in a marketplace adds from within the plugin. */
function foldersOf(config: string, id: string, root: string): DefinitionFolder[] {
  const [prefix = "", market = ""] = id.split("@");
  const entry = [join(config, "plugins", "marketplaces", market), root]
    .flatMap((folder) => asObjects(readManifest(folder, "marketplace.json").plugins))
    .find(({ name }) => name === prefix);
  const manifests = [readManifest(root, "plugin.json"), entry ?? {}];
  const isIn = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);
  return KINDS.flatMap((kind) => {
    const usual = join(root, `${kind}s`);
    const added = manifests
      .flatMap((manifest) => pathsIn(manifest[`${kind}s`]))
      .map((path) => resolve(root, path))
      .filter((path) => isIn(path, root) && !isIn(path, usual));
    return Array.from(new Set([usual, ...added]), (path) => ({ path, kind, scope: "user" as const, prefix }));
  });
}

export function pluginFolders(config: string, project: string): DefinitionFolder[] {
  const installed = Object.entries(asObject(readJson(join(config, "plugins", "installed_plugins.json")).plugins) ?? {});
  if (installed.length === 0) return [];
  const settings = [
    join(config, "settings.json"),
    ...["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name)),
  ];
  const enabled: JsonObject = Object.assign({}, ...settings.map((path) => asObject(readJson(path).enabledPlugins)));
  return installed.flatMap(([id, installs]) => {
    const paths = asObjects(Array.isArray(installs) ? installs : [installs]).flatMap(
      ({ installPath }) => asText(installPath) ?? [],
    );
    // The path is absolute, and the folder may have been copied from another machine.
    const folder = paths
      .flatMap((path) => [path, join(config, /[\\/](plugins[\\/].*)/.exec(path)?.[1] ?? id)])
      .find(existsSync);
    return enabled[id] === true && folder ? foldersOf(config, id, resolve(folder)) : [];
  });
}
