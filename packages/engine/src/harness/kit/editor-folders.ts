// Where an editor of the VS Code family keeps its data, and which folders a workspace is for.
import { dirname, join } from "node:path";
import { orUndefined } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { asObject, asObjects, asText, type JsonObject, parseObject } from "../../base/json.ts";
import type { Host } from "./host.ts";
import { absolutePath } from "./writes.ts";

const MAX_BYTES = 2 ** 20;
const URI = /^([a-z][\w+.-]+):\/\/([^/]*)([^?#]*)/i;
const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[\]}])/g;

/**
 * The `User` folders that an editor, such as `Code`, may have: Linux's, macOS's and Windows's. All are given on every
 * system, since a home may have been copied from another. They need not exist.
 */
export function editorUserFolders({ home, env }: Host, editor: string): string[] {
  const roots = [
    env.XDG_CONFIG_HOME || join(home, ".config"),
    join(home, "Library", "Application Support"),
    env.APPDATA || join(home, "AppData", "Roaming"),
  ];
  return [...new Set(roots)].map((root) => join(root, editor, "User"));
}

function partsOf(uri: unknown): JsonObject | undefined {
  if (typeof uri !== "string") return asObject(uri);
  const [, scheme, authority, path = ""] = URI.exec(uri) ?? [];
  return { scheme, authority, path: orUndefined(() => decodeURIComponent(path)) ?? path };
}

/**
 * The path in an editor's URI, given as a text or in parts. It is spelled as on the machine that holds the file, which
 * for a remote workspace is not this one. A URI that names no file on a disk has none.
 */
export function pathOfEditorUri(uri: unknown): string | undefined {
  const parts = partsOf(uri);
  const path = asText(parts?.path);
  if (path === undefined || (parts?.scheme !== "file" && parts?.scheme !== "vscode-remote")) return undefined;
  const server = parts.scheme === "file" && parts.authority !== "localhost" ? asText(parts.authority) : undefined;
  if (server !== undefined) return `//${server}${path}`.replaceAll("/", "\\");
  // The editor lowers the drive's letter, which other programs keep in upper case.
  return /^\/[a-z]:/i.test(path) ? path.charAt(1).toUpperCase() + path.slice(2).replaceAll("/", "\\") : path;
}

/** The editor's own files may have comments, and a comma after the last item. */
function readSettings(path: string): JsonObject | undefined {
  const text = orUndefined(() => readText(path, MAX_BYTES)) ?? "";
  return parseObject(text.replace(STRING_OR_COMMENT, "$1").replace(STRING_OR_LAST_COMMA, "$1"));
}

/**
 * The folders of the workspace that `User/workspaceStorage/HASH` is for, the main one first. A workspace of several
 * folders lists them in a file. If that is gone or on another machine, the folder that held it stands in.
 */
export function workspaceFolders(storage: string): string[] {
  const { folder, workspace } = readSettings(join(storage, "workspace.json")) ?? {};
  const only = pathOfEditorUri(folder);
  if (only !== undefined) return [only];
  const file = pathOfEditorUri(workspace);
  if (file === undefined) return [];
  const holder = file.startsWith("/") ? dirname(file) : file.replace(/\\[^\\]*$/, "");
  const listed = asObjects(readSettings(file)?.folders).flatMap(({ path, uri }) => {
    const written = asText(path);
    return (written === undefined ? pathOfEditorUri(uri) : absolutePath(written, holder)) ?? [];
  });
  // A workspace that was never saved has its file among the editor's own data.
  return listed.length > 0 || !file.endsWith(".code-workspace") ? listed : [holder];
}
