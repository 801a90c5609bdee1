// Where VS Code keeps its chats, and what lies beside each.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import {
  editorUserFolders,
  findFiles,
  type History,
  type Host,
  type Problem,
  reasonOf,
  type Source,
  workspaceFolders,
} from "@escouade/engine/adapter";

const EDITORS = ["Code", "Code - Insiders", "VSCodium"];
/** What an editor leaves on a machine that it reaches over SSH, in WSL or in a container. */
const SERVERS = [".vscode-server", ".vscode-server-insiders"];
const IN_WORKSPACE = "chatSessions";
const IN_EMPTY_WINDOW = "emptyWindowChatSessions";

export const MAIN_LOG = "main.jsonl";

export const userFolders = (host: Host): string[] =>
  [
    ...EDITORS.flatMap((editor) => editorUserFolders(host, editor)),
    ...SERVERS.map((server) => join(host.home, server, "data", "User")),
  ].filter((folder) => existsSync(folder));

export const isInChatFolder = (path: string): boolean =>
  [IN_WORKSPACE, IN_EMPTY_WINDOW].includes(basename(dirname(path)));

export const chatIdOfPath = (path: string): string => basename(path, extname(path));

export const foldersOfChat = (path: string): string[] => workspaceFolders(dirname(dirname(path)));

export function logFolderOf(path: string): string {
  // Storage that all windows share has the extension's name in lower case.
  const extension = basename(dirname(path)) === IN_EMPTY_WINDOW ? "github.copilot-chat" : "GitHub.copilot-chat";
  return join(dirname(dirname(path)), extension, "debug-logs", chatIdOfPath(path));
}

/** A chat's log can grow after the chat was last saved. */
function withLog(chat: Source): Source {
  const log = join(logFolderOf(chat.path), MAIN_LOG);
  const size = existsSync(log) ? statSync(log, { throwIfNoEntry: false })?.size : undefined;
  return size === undefined ? chat : { ...chat, stamp: `${chat.stamp}:${size}` };
}

export function findChats(host: Host): History {
  const users = userFolders(host);
  const storages = users.map((user) => join(user, "workspaceStorage"));
  const loose = users.map((user) => join(user, "globalStorage", IN_EMPTY_WINDOW));
  const problems: Problem[] = [];
  const chatFoldersIn = (storage: string): string[] => {
    try {
      const entries = existsSync(storage) ? readdirSync(storage, { withFileTypes: true }) : [];
      return entries.flatMap((entry) => (entry.isFile() ? [] : join(storage, entry.name, IN_WORKSPACE)));
    } catch (error) {
      problems.push({ path: storage, reason: reasonOf(error) });
      return [];
    }
  };
  const found = [...storages.flatMap(chatFoldersIn), ...loose].map((folder) =>
    findFiles(folder, (name) => /\.jsonl?$/.test(name)),
  );
  const files = found.flatMap(({ sources }) => sources);
  const paths = new Set(files.map(({ path }) => path));
  return {
    places: [...storages, ...loose],
    // A chat that goes on in the newer format leaves its old file behind.
    sources: files.filter(({ path }) => !paths.has(`${path}l`)).map(withLog),
    problems: [...problems, ...found.flatMap((one) => one.problems)],
  };
}
