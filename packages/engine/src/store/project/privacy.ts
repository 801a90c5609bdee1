// Which projects are private, and who may see them.

import { isAbsolute } from "node:path";
import { Effect } from "effect";
import { expandHome, isOnDisk, isWithin, realPath } from "../../base/files/paths.ts";
import { ConfigError, configPath, loadConfig } from "../config/config.ts";
import { Installation } from "../installation.ts";
import { isRepository, type Location, locate } from "./locate.ts";
import { displacedName } from "./marks.ts";

/**
 * Who is asking, from some folder.
 * - `agent` sees the private project that it is in and nothing else, or else all that is not private.
 * - `person` sees all that is not private, and the private project that they are in.
 * - `public` sees no private project, and `everything` sees them all.
 */
export type Audience = "agent" | "person" | "public" | "everything";

/** A private project, by its folder, or null for all that is not private. */
export type Realm = string | null;

export function maySee(audience: Audience, own: Realm, realm: Realm): boolean {
  if (audience === "everything") return true;
  return (audience !== "public" && realm === own) || (audience !== "agent" && realm === null);
}

export interface Privacy {
  /** The folders that are private, with all that they hold. */
  readonly roots: readonly string[];
  /** Each entry of the list, with the projects that it makes private. The one at its own path comes first. */
  readonly entries: readonly { readonly path: string; readonly realms: readonly string[] }[];
  /** Warnings of entries that match nothing. They name no path, since a misspelt one gives the right one away. */
  readonly warnings: readonly string[];
  /** The innermost private project that holds any of these paths. A folder that may have been private is its own. */
  realmOf(...paths: readonly (string | null)[]): Realm;
  /** Whether a project was gone before it was seen, and so may have been a private one or its worktree. */
  isUnidentified(project: string): boolean;
  /** The entries whose folders were never seen on disk. */
  readonly unseen: readonly string[];
  /** The entry whose lost folder a project may be. */
  mayBe(project: string): string | undefined;
  /** Gives a test for paths that lie in another private project than this one. */
  apartFrom(project: string): (path: string) => boolean;
}

export const listedRoots = Effect.gen(function* () {
  const { home } = (yield* Installation).host;
  return ((yield* loadConfig).private ?? []).map((path) => realPath(expandHome(path, home)));
});

/** Fails if `private` may be misspelt. Whatever sends history, or shows it to an outsider, runs this first. */
export const requireClearPrivacy = Effect.gen(function* () {
  const { likePrivate } = yield* loadConfig;
  if (!likePrivate) return;
  const message = `${yield* configPath}, line ${likePrivate.line}: "${likePrivate.name}" is no setting, and may be a misspelt \`private\`, so nothing is sent or listed. Correct or remove it.`;
  yield* new ConfigError({ message });
});

/** Reads which projects are private. Given the located folders, a project stays private when it is moved. */
export const privacyOf = Effect.fnUntraced(function* (locations: readonly Location[] = []) {
  const named = yield* listedRoots;
  const file = yield* configPath;
  const around = { home: realPath((yield* Installation).host.home), hasDefinitions: () => false };
  const entries = named.map((root) => {
    // A project that was listed while nobody knew where it had gone keeps that name once it is found.
    const wasCalled = (one: Location): boolean =>
      one.identity !== null && [one.folder, one.formerly].some((path) => path && displacedName(path, one) === root);
    const inside = locations.filter(
      (one) =>
        one.listedAt === undefined && (isWithin(one.folder, root) || isWithin(one.project, root) || wasCalled(one)),
    );
    const known = inside.findLast(({ folder, until }) => folder === root && until === undefined);
    // A worktree or a sub-folder stands for its whole repository, but not for a plain folder above it.
    const isWider = (project: string): boolean =>
      !isWithin(project, root) && (isRepository(project) || !isWithin(root, project));
    const { project: own } = known ?? locate(root, null, around);
    const wider = [...new Set(inside.map(({ project }) => project))].filter(isWider);
    const realms = [...new Set([isWider(own) ? own : root, ...wider])];
    const wasSeen = isOnDisk(root) || inside.some(({ identity }) => identity !== null);
    return { path: root, realms, matches: inside.length > 0 || isOnDisk(root), wasSeen };
  });
  const roots = entries
    .flatMap(({ path, realms }) => [{ path, realm: realms[0] }, ...realms.map((realm) => ({ path: realm, realm }))])
    .sort((a, b) => b.path.length - a.path.length);
  const unidentified = new Set(
    (named.length > 0 ? locations : [])
      .filter(({ project, identity }) => identity === null && isAbsolute(project) && !isOnDisk(project))
      .map(({ project }) => project),
  );
  const suspects = new Map(
    locations.flatMap(({ project, mayBe }) => (mayBe !== undefined && named.includes(mayBe) ? [[project, mayBe]] : [])),
  );
  const warningOf = ({ path, matches }: (typeof entries)[number]): string | undefined => {
    if ([...suspects.values()].includes(path))
      return "names a folder that went missing, so the projects that may be it under a new path are left out. Correct or remove it.";
    return matches ? undefined : "matches no folder and no session, so it hides nothing. Check its spelling.";
  };

  const realmOf: Privacy["realmOf"] = (...paths) =>
    roots.find((root) => paths.some((path) => path !== null && isWithin(path, root.path)))?.realm ??
    paths.find((path) => path !== null && (unidentified.has(path) || suspects.has(path))) ??
    null;
  const privacy: Privacy = {
    roots: [...new Set(roots.map(({ path }) => path))],
    entries,
    warnings: entries
      .map(warningOf)
      .flatMap((warning, index) => (warning ? `Entry ${index + 1} of \`private\` in ${file} ${warning}` : [])),
    realmOf,
    isUnidentified: (project) => unidentified.has(project),
    unseen: entries.flatMap(({ path, wasSeen }) => (wasSeen ? [] : path)),
    mayBe: (project) => suspects.get(project),
    apartFrom(project) {
      const own = realmOf(project);
      return (path) => (realmOf(path) ?? own) !== own;
    },
  };
  return privacy;
});
