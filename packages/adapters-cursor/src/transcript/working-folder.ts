// No record holds a chat's folder, and its slug cannot be reversed. So folders are flattened and compared with it.
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import type { Host } from "@escouade/engine/adapter";
import { userFolders } from "../folders.ts";
import { pathsIn } from "../tools.ts";
import { chatAt } from "./chat.ts";
import { firstIn } from "./sniff.ts";

const ABSOLUTE = /^(?:[\\/]|[A-Za-z]:[\\/])/;
/** A name with no Latin letter or digit leaves nothing in a slug, so links between such folders could loop. */
const MAX_UNSEEN_NAMES = 3;

export interface WorkingFolder {
  readonly path?: string | undefined;
  /** Whether a tool call confirmed the path. */
  readonly isSettled: boolean;
}

/** A path as a slug, loosely enough to match however Cursor treats punctuation. Each word ends with a hyphen. */
const flattened = (text: string): string =>
  `${text}-`
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "");

function foldersAbove(path: string, slug: string): string[] {
  if (!ABSOLUTE.test(path) || !flattened(path).startsWith(slug)) return [];
  const folders = [...`${path}/`.matchAll(/(?<=[^\\/.])[\\/]/g)].map(({ index }) => path.slice(0, index));
  return folders.filter((folder) => flattened(folder) === slug);
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  } catch {
    return [];
  }
}

function foldersUnder(folder: string, rest: string, unseen = 0): string[] {
  const below = subfolders(folder).flatMap((name) => {
    const words = flattened(name);
    if (!rest.startsWith(words) || (words === "" && unseen >= MAX_UNSEEN_NAMES)) return [];
    return foldersUnder(join(folder, name), rest.slice(words.length), unseen + Number(words === ""));
  });
  return rest === "" ? [folder, ...below] : below;
}

function foldersOnDisk(slug: string, { home }: Host): string[] {
  const [root, rest] = sep === "/" ? [sep, slug] : [`${slug.charAt(0).toUpperCase()}:${sep}`, slug.slice(2)];
  // The folders above a home cannot always be listed.
  const inHome = slug.startsWith(flattened(home)) ? foldersUnder(home, slug.slice(flattened(home).length)) : [];
  return inHome.length > 0 ? inHome : foldersUnder(root, rest);
}

function likeliest(folders: readonly string[], id: string, host: Host): string | undefined {
  if (folders.length < 2) return folders[0];
  const hasChat = (folder: string): boolean =>
    userFolders(host).some((root) =>
      existsSync(join(root, "chats", createHash("md5").update(folder).digest("hex"), id)),
    );
  const isProject = (folder: string): boolean =>
    folder !== host.home && [".cursor", ".git"].some((name) => existsSync(join(folder, name)));
  const sorted = folders.toSorted();
  return sorted.find(hasChat) ?? sorted.find(isProject) ?? sorted[0];
}

/** Tool calls come first, since they still tell once the folder is deleted. With no evidence there is no path. */
export function workingFolder(transcript: string, host: Host, known: WorkingFolder | undefined): WorkingFolder {
  if (known?.isSettled) return known;
  const chat = chatAt(transcript);
  const slug = flattened(chat.slug ?? "");
  if (slug === "") return { isSettled: false };
  const shown = firstIn(transcript, ({ calls }) => {
    const folders = calls.flatMap(pathsIn).map((path) => foldersAbove(path, slug));
    return likeliest(folders.find(({ length }) => length > 0) ?? [], chat.session, host);
  });
  const path = shown ?? known?.path ?? likeliest(foldersOnDisk(slug, host), chat.session, host);
  return { path, isSettled: shown !== undefined };
}
