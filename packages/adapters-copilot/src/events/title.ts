// A session's title is in no event, only in the `workspace.yaml` beside them.
import { dirname, join } from "node:path";
import { asText, excerpt, fingerprint, parseObject, readText } from "@escouade/engine/adapter";
import { hasOwnFolder } from "../folders.ts";
import type { Event } from "./state.ts";

const MAX_BYTES = 2 ** 20;
/** The first line of the value of `name`, whether or not that is a YAML block. */
const NAME = /^name: *(?:[|>][-+\d]*\n\s+)?(.*)$/m;

function workspaceOf(path: string): string {
  try {
    return hasOwnFolder(path) ? readText(join(dirname(path), "workspace.yaml"), MAX_BYTES) : "";
  } catch {
    // The session is whole without its title.
    return "";
  }
}

function unquoted(value: string): string | undefined {
  if (value.startsWith('"')) return asText(parseObject(`{"value":${value}}`)?.value) ?? value.slice(1);
  return value.startsWith("'") ? value.replace(/^'|'$/g, "").replaceAll("''", "'") : value;
}

export function readTitle(path: string, { session, state, observe }: Event): void {
  const workspace = workspaceOf(path);
  const title = excerpt(unquoted(NAME.exec(workspace)?.[1] ?? ""));
  if (title === undefined) return;
  const by = /^user_named: true$/m.test(workspace) ? "person" : "harness";
  const mark = fingerprint(by + title);
  if (mark === state.title) return;
  state.title = mark;
  // Until a model has made a title, the name is the first prompt.
  const quoted = by === "harness" || undefined;
  observe({ type: "session-titled", key: `${session}:${mark}`, at: null, line: 0, title, by, quoted });
}
