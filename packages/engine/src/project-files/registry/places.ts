// Where a registry is, and where it is archived.
import { join } from "node:path";
import { linkOnWayTo } from "../reading/files.ts";
import { ignoreWarnings } from "../workflows/ignored.ts";
import { sharedFolderOf } from "../workflows/places.ts";

export const registryOf = (checkout: string, slug: string): string => join(checkout, ".escouade", slug);

export const archivesOf = (checkout: string): string => join(checkout, ".escouade-archive");

export const registryWarnings = (checkout: string): string[] => ignoreWarnings(sharedFolderOf(checkout));

/** Throws if a registry or an archive would be reached through a link, which may lead anywhere. */
export function checkWayTo(folder: string): void {
  const link = linkOnWayTo(folder);
  if (link)
    throw new Error(`${link} is a symbolic link, and no registry is written through one. Put a folder in its place.`);
}
