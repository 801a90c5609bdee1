// Where a path really leads.

import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { orUndefined } from "../errors.ts";
import { realPath } from "../files/paths.ts";

const MAX_LINKS = 40;
const MAX_LENGTH = 1024;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/** Like `statOf`, but describes a link itself and not its target. */
export const entryAt = (path: string): Stats | undefined =>
  orUndefined(() => lstatSync(path, { throwIfNoEntry: false }));

/** Resolves a path as the system does: a link is followed even if it dangles, and `..` leaves the link's target. */
function followLinks(path: string): string | undefined {
  let at = parse(path).root;
  const ahead = path.slice(at.length).split(SEPARATOR).reverse();
  const missing: string[] = [];
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (missing.pop() === undefined) at = dirname(at);
      continue;
    }
    const entry = missing.length > 0 ? undefined : entryAt(join(at, name));
    if (!entry) missing.push(name);
    else if (!entry.isSymbolicLink()) at = join(at, name);
    else {
      const target = orUndefined(() => readlinkSync(join(at, name)));
      if (target === undefined || ++links > MAX_LINKS) return undefined;
      const { root } = parse(target);
      at = root || at;
      ahead.push(...target.slice(root.length).split(SEPARATOR).reverse());
    }
  }
  return join(realPath(at), missing.join(sep));
}

/** Unlike `resolve`, it keeps `..`, whose meaning depends on the links before it. */
export const pathFrom = (folder: string, path: string): string => (isAbsolute(path) ? path : folder + sep + path);

/**
 * The places that an absolute path may mean: some programs drop `link/..` before the system sees it. Deleting a link
 * leaves its target alone. Empty if the path leads nowhere.
 */
export function placesOf(path: string, use: "write" | "delete"): string[] {
  if (path.length > MAX_LENGTH || path.includes("\0")) return [];
  const keepsLink = use === "delete" && !/[\\/]\.{0,2}$/.test(path);
  const places = [...new Set([path, resolve(path)])].map((spelling) => {
    const folder = keepsLink ? followLinks(dirname(spelling)) : undefined;
    const link = folder && join(folder, basename(spelling));
    return link && entryAt(link)?.isSymbolicLink() ? link : followLinks(spelling);
  });
  return places.every((place) => place !== undefined) ? [...new Set(places)] : [];
}

/** A place's path from a root, with `/` between its names. Empty for the root, and undefined outside it. */
export function pathWithin(root: string, place: string): string | undefined {
  const names = relative(root, place).split(sep);
  return names[0] === ".." || isAbsolute(names.join(sep)) ? undefined : names.join("/");
}

export function ignoresCase(folder: string): boolean {
  const name = basename(folder);
  const other = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (other === name) return dirname(folder) !== folder && ignoresCase(dirname(folder));
  const twin = join(dirname(folder), other);
  const inode = entryAt(twin)?.ino;
  return inode !== undefined && inode === entryAt(folder)?.ino;
}
