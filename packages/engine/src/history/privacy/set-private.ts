// Adds a project to the private ones in `config.yml`, or takes it out. The file's comments stay.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { isOnDisk, isWithin, realPath } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { ConfigError, configPath, MAX_CONFIG_BYTES } from "../../store/config/config.ts";
import { withSettingsLock } from "../../store/config/settings-lock.ts";
import { listedRoots } from "../../store/project/privacy.ts";
import { openSessionIndex } from "../sessions/session-index.ts";

interface PrivacyChange {
  readonly project: string;
  readonly private: boolean;
  readonly changed: boolean;
}

const rewrite = Effect.fnUntraced(function* (
  listed: readonly string[],
  added: readonly string[],
  isDropped: (root: string) => boolean,
) {
  const path = realPath(yield* configPath);
  const { isSeq, parseDocument } = yield* Effect.promise(() => import("yaml"));
  yield* Effect.try({
    try() {
      const document = parseDocument(existsSync(path) ? readText(path, MAX_CONFIG_BYTES) : "");
      const list = document.get("private");
      if (isSeq(list)) list.items = [...list.items.filter((_, index) => !isDropped(listed[index] ?? "")), ...added];
      else document.set("private", document.createNode([...listed.filter((root) => !isDropped(root)), ...added]));
      writeAtomically(path, document.toString({ lineWidth: 0 }));
    },
    catch: (error) => new ConfigError({ message: `Cannot write ${path}: ${reasonOf(error)}.` }),
  });
});

export const setPrivate = Effect.fnUntraced(function* (folder: string, isPrivate: boolean) {
  const { here: project, privacy, folders } = yield* openSessionIndex(folder);
  if (isPrivate && !isOnDisk(project) && !folders.some((one) => one.project === project))
    return yield* new ConfigError({
      message: `There is no folder ${project}, and no session ran there. Check the path.`,
    });

  const { entries } = privacy;
  const own = entries.filter(({ realms }) => realms[0] === project);
  const other = entries.find(({ realms }) => realms[0] !== project && realms.some((realm) => isWithin(project, realm)));
  if (!isPrivate && other) {
    const cause = other.realms.find((realm) => realm !== project && isWithin(project, realm)) ?? other.path;
    return yield* new ConfigError({
      message: `${project} is private because ${cause} is. Run \`escouade project public\` there.`,
    });
  }
  const lost = privacy.mayBe(project);
  if (!isPrivate && own.length === 0 && lost !== undefined)
    return yield* new ConfigError({
      message: `${project} may be a private folder that has moved. Correct or remove entry ${entries.findIndex(({ path }) => path === lost) + 1} of \`private\` in ${yield* configPath}.`,
    });
  const change: PrivacyChange = { project, private: isPrivate, changed: own.length > 0 !== isPrivate };
  // A project that once had this path stays private, under the one that it has now.
  const added = isPrivate ? [project] : own.flatMap(({ realms }) => realms.slice(1));
  const listed = entries.map(({ path }) => path);
  if (change.changed) yield* rewrite(listed, added, (root) => own.some(({ path }) => path === root));
  // Records what the new entry is, before it can move.
  if (change.changed) yield* openSessionIndex(folder);
  return change;
}, withSettingsLock);

/** Makes folders private, and returns those that were not yet. A path of another system's form is skipped. */
export const keepPrivate = Effect.fnUntraced(function* (folders: readonly string[]) {
  if (folders.length === 0) return [];
  const listed = yield* listedRoots;
  const added = [...new Set(folders)].filter((folder) => isAbsolute(folder) && !listed.includes(realPath(folder)));
  if (added.length > 0) yield* rewrite(listed, added, () => false);
  return added;
}, withSettingsLock);
