// What an agent may change.
import { resolve, sep } from "node:path";
import { realPath, statOf } from "../files/paths.ts";
import { beneath, entersGit, looksLikeFile, matcherOf } from "./globs.ts";
import { ignoresCase, pathWithin, placesOf } from "./paths.ts";

export interface OwnedPaths {
  readonly checkout: string;
  /** Absolute paths of folders that the agent owns whole. */
  readonly folders: readonly string[];
  /** Globs or paths from the checkout. */
  readonly owns: readonly string[];
}

export interface Ownership {
  /** Whether the agent owns the file at a path whose links have been followed. */
  has(place: string): boolean;
  mayWrite(path: string): boolean;
  /** Deleting a folder deletes all that it holds, so the agent must own it whole. */
  mayDelete(path: string): boolean;
}

const WILDCARD = /[*?{]/;
const MAX_GLOB_LENGTH = 1000;

const mayBeFolder = (place: string): boolean => place.includes("*") || statOf(place)?.isDirectory() === true;

export function ownershipOf({ checkout, folders, owns }: OwnedPaths): Ownership {
  const root = realPath(checkout);
  const ownFolders = folders.map(realPath);
  const nocase = ignoresCase(root);
  const whole = owns.flatMap(beneath);
  const ownsWhole = matcherOf(whole, nocase);
  const ownsFile = matcherOf([...owns, ...whole], nocase);

  function has(place: string, matches = ownsFile): boolean {
    const inFolder = ownFolders.map((folder) => pathWithin(folder, place)).find((path) => path !== undefined);
    if (inFolder !== undefined) return !entersGit(inFolder);
    const path = pathWithin(root, place);
    return !!path && !entersGit(path) && matches(path);
  }
  const all = (places: string[], test: (place: string) => boolean): boolean => places.length > 0 && places.every(test);
  return {
    has: (place) => has(place),
    mayWrite: (path) => all(placesOf(path, "write"), (place) => has(place)),
    mayDelete: (path) =>
      all(placesOf(path, "delete"), (place) => has(place, mayBeFolder(place) ? ownsWhole : ownsFile)),
  };
}

/** What a user typed in the folder `from`, as a glob from the checkout. Throws if it cannot be owned. */
export function ownedGlob(text: string, from: string, checkout: string): string {
  const refusal = (why: string): Error =>
    new Error(`An agent cannot own ${JSON.stringify(text.slice(0, 80))}: ${why}.`);
  if (text.trim() === "" || text.length > MAX_GLOB_LENGTH || /\p{Cc}/u.test(text))
    throw refusal("give a path or a glob, such as src/cart or docs/*.md");
  if (text.startsWith("!")) throw refusal("a glob cannot exclude, so name what the agent does own");
  if (/[{}]/.test(text.replace(/\{[^{}]*\}/g, ""))) throw refusal("its braces must come in pairs, and cannot nest");
  if (/\{[^{}]*\w\.\.\w[^{}]*\}/.test(text)) throw refusal("braces take no range, so list the choices, as in {1,2,3}");

  const names = text.replaceAll(sep, "/").split("/");
  const wild = names.findIndex((name) => WILDCARD.test(name));
  const tail = wild < 0 ? [] : names.splice(wild).filter((name) => name !== "" && name !== ".");
  if (tail.some((name) => /(?:^|[{,])\.\.(?:$|[,}])/.test(name))) throw refusal("`..` cannot follow a wildcard");

  // Links are followed once, here, so that one made later widens nothing.
  const [place] = placesOf(resolve(from, names.map((name) => `${name}/`).join("")), "write");
  const base = place && !text.startsWith("~/") ? pathWithin(realPath(checkout), place) : undefined;
  if (base === undefined) throw refusal(`it is outside ${checkout}`);
  const glob = [...(base ? [base.replace(/[*?{}\\]/g, "\\$&")] : []), ...tail].join("/") || "**";
  if (entersGit(glob)) throw refusal("only git writes in .git");
  const isFolder = text.endsWith("/") || (tail.length === 0 && place !== undefined && mayBeFolder(place));
  return isFolder && looksLikeFile(glob) ? `${glob}/**` : glob;
}
