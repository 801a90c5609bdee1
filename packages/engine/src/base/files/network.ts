// Whether a folder is on another machine, where processes cannot share the memory that SQLite's write-ahead log needs.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { orUndefined } from "../errors.ts";
import { realPath, statOf } from "./paths.ts";

const NETWORK_TYPE =
  /^(?:fuse\.)?(?:nfs\d?|cifs|smb\w*|9p|drvfs|sshfs|afs|afpfs|webdav|davfs2?|ceph|ceph-fuse|glusterfs|lustre|gpfs|beegfs|rclone|s3fs|gcsfuse|vboxsf|vmhgfs-fuse)$/;
const UNC = /^[\\/]{2}(?:[?.][\\/]UNC[\\/]|(?![?.][\\/]))/i;
const MOUNT_TIMEOUT_MS = 2000;

interface Mount {
  readonly folder: string;
  /** Undefined for a local disk. */
  readonly kind: string | undefined;
}

/** Linux writes a space in a path as `\040`. */
const linuxMounts = (table: string): Mount[] =>
  Array.from(table.matchAll(/^\S+ (\S+) (\S+)/gm), ([, folder = "", type = ""]) => ({
    folder: folder.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8))),
    kind: NETWORK_TYPE.test(type) ? type : undefined,
  }));

/** `mount` gives each local disk the flag `local`. */
const bsdMounts = (table: string): Mount[] =>
  Array.from(table.matchAll(/^.*? on (\/.*) \(([^,)]+)([^)]*)\)$/gm), ([, folder = "", type, flags = ""]) => ({
    folder,
    kind: flags.split(", ").includes("local") ? undefined : type,
  }));

/** The kind of network that a real path is on, such as `nfs4`, by a system's table of mounts. */
export function networkKindIn(table: string, path: string, platform: NodeJS.Platform): string | undefined {
  if (platform === "win32") return UNC.test(path) ? "UNC" : undefined;
  const mounts = platform === "linux" ? linuxMounts(table) : bsdMounts(table);
  // The innermost mount counts, and of two at one place the later.
  return mounts
    .filter(({ folder }) => folder === "/" || `${path}/`.startsWith(`${folder}/`))
    .sort((a, b) => a.folder.length - b.folder.length)
    .at(-1)?.kind;
}

function mountTable(path: string): string {
  if (process.platform === "win32") return "";
  if (process.platform === "linux") return orUndefined(() => readFileSync("/proc/self/mounts", "utf8")) ?? "";
  // Most folders are on the system's own disk, which spares starting a program.
  if (["/", "/Applications"].some((own) => statOf(own)?.dev === statOf(path)?.dev)) return "";
  return spawnSync("/sbin/mount", { encoding: "utf8", timeout: MOUNT_TIMEOUT_MS }).stdout ?? "";
}

/** Undefined for a local folder. On Windows, the real path of a mapped drive is its UNC path. */
export function networkKindOf(folder: string): string | undefined {
  const path = realPath(folder);
  return networkKindIn(mountTable(path), path, process.platform);
}
