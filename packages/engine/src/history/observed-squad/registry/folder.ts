// Finds and reads the registries in a folder that the user names. It writes nothing.

import { basename, dirname, join } from "node:path";
import { isMissing, reasonOf } from "../../../base/errors.ts";
import { isOnDisk } from "../../../base/files/paths.ts";
import { namesIn } from "../../../base/files/private-files.ts";
import { readText } from "../../../base/files/read-text.ts";
import { plainText } from "../../../harness/kit/plain-text.ts";
import { archivesOf, registryOf } from "../../../project-files/registry/places.ts";
import type { SquadReplay } from "../../../projections/squad/findings.ts";
import { CHARTER, MISSION, REPORT, ROSTER, TASKS } from "./parse.ts";
import { replayRegistry } from "./replay.ts";
import { INBOX, LOG, TALLY } from "./timeline.ts";

const MAX_BYTES = 2 ** 24;
const FILES = [MISSION, ROSTER, TASKS, INBOX, TALLY, LOG, REPORT];
const REGISTRIES = basename(registryOf("", ""));
const ARCHIVES = basename(archivesOf(""));

/** Empty for a file, which `namesIn` would refuse. */
const listing = (path: string): string[] => (isOnDisk(path) ? namesIn(path) : []);

/** Each of a registry's files that a folder has, with its name as it is spelled there. */
const filesIn = (folder: string): [file: string, spelled: string][] =>
  listing(folder).flatMap((name) =>
    FILES.flatMap((file) => (file.toLowerCase() === name.toLowerCase() ? [[file, name] as [string, string]] : [])),
  );

/** Many a project has a `tasks.md` or a `log.md`, so away from the usual places it takes more than those. */
function isRegistry(folder: string): boolean {
  const files = filesIn(folder).map(([file]) => file);
  const isInPlace = [basename(folder), basename(dirname(folder))].some(
    (name) => name === REGISTRIES || name === ARCHIVES,
  );
  return isInPlace
    ? files.length > 0
    : files.some((file) => file === ROSTER || file === TALLY) || (files.includes(MISSION) && files.length > 1);
}

/** The folder itself, those in it, and those of its own `.escouade` and `.escouade-archive`. */
export function registriesAt(folder: string): string[] {
  const within = (outer: string): string[] => [outer, ...listing(outer).map((name) => join(outer, name))];
  const places = [folder, join(folder, ARCHIVES), join(folder, REGISTRIES)].flatMap(within);
  // An archive of the whole of `.escouade/` may hold its squads one level down.
  const archived = places.filter((place) => basename(dirname(place)) === ARCHIVES).flatMap(within);
  const canRead = (place: string): boolean => {
    try {
      return isRegistry(place);
    } catch {
      return false;
    }
  };
  return [...new Set([...places, ...archived])].filter(canRead);
}

const textAt = (path: string): string => plainText(readText(path, MAX_BYTES));

export function replayRegistryFolder(folder: string, project: string | null): SquadReplay {
  const problems: string[] = [];
  const attempt = <Result>(path: string, read: (path: string) => Result): Result | null => {
    try {
      return read(path);
    } catch (error) {
      problems.push(`Cannot read ${path}: ${isMissing(error) ? "it leads nowhere" : reasonOf(error)}.`);
      return null;
    }
  };
  const charters = (attempt(join(folder, "charters"), listing) ?? []).map((name) => `charters/${name}`);
  const spellings = new Map([
    ...filesIn(folder),
    ...charters
      .filter((file) => CHARTER.test(file) && !/\.kept-\w+\.md$/.test(file))
      .map((file) => [file, file] as const),
  ]);
  const pathOf = (file: string): string => join(folder, spellings.get(file) ?? file);
  const files = new Map([...spellings.keys()].map((file) => [file, attempt(pathOf(file), textAt)]));
  const isArchived = [dirname(folder), dirname(dirname(folder))].some((above) => basename(above) === ARCHIVES);
  const name = basename(basename(folder) === REGISTRIES ? dirname(folder) : folder);
  const replay = replayRegistry({ folder, project, isArchived, files, pathOf }, name);
  return { ...replay, warnings: [...problems, ...replay.warnings] };
}
