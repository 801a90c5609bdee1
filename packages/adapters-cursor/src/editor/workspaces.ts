// Which folder a chat of the editor was in. Only newer chats say.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  asObject,
  asObjects,
  asText,
  type JsonObject,
  pathOfEditorUri,
  workspaceFolders,
} from "@escouade/engine/adapter";
import { pathsIn } from "../tools.ts";
import { toolCallIn } from "./tool-call.ts";

const comparable = (path: string): string =>
  `${path.replaceAll("\\", "/").replace(/^[a-z]:/, (drive) => drive.toUpperCase())}/`;

export class Workspaces {
  readonly #storage: string;
  #folders: readonly string[] | undefined;

  constructor(userFolder: string) {
    this.#storage = join(userFolder, "workspaceStorage");
  }

  ofChat({ workspaceIdentifier, trackedGitRepos }: JsonObject): string | undefined {
    const { uri, id } = asObject(workspaceIdentifier) ?? {};
    const name = /^\w+$/.exec(asText(id) ?? "")?.[0];
    return (
      pathOfEditorUri(uri) ??
      asText(asObject(uri)?.fsPath) ??
      (name && workspaceFolders(join(this.#storage, name))[0]) ??
      asText(asObjects(trackedGitRepos)[0]?.repoPath)
    );
  }

  /** The workspace that a message names, or else the nearest one above a path in its tool call. */
  ofMessage(message: JsonObject): string | undefined {
    const named = Array.isArray(message.workspaceUris) ? pathOfEditorUri(message.workspaceUris[0]) : undefined;
    const call = named === undefined ? toolCallIn(message) : undefined;
    const paths = call ? pathsIn(call).map(comparable) : [];
    if (paths.length === 0) return named;
    this.#folders ??= this.#list();
    return this.#folders.find((folder) => paths.some((path) => path.startsWith(comparable(folder))));
  }

  #list(): string[] {
    try {
      return readdirSync(this.#storage)
        .flatMap((name) => workspaceFolders(join(this.#storage, name)))
        .sort((a, b) => b.length - a.length);
    } catch {
      return [];
    }
  }
}
