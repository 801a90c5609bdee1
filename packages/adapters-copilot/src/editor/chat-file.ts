// A chat is one object. A `.json` file holds it whole, and a `.jsonl` file holds the edits that made it.
import {
  asObject,
  followJsonl,
  type Json,
  type JsonObject,
  type Loss,
  parseObject,
  readText,
} from "@escouade/engine/adapter";

const MAX_BYTES = 500 * 2 ** 20;
const EDIT = { start: 0, set: 1, push: 2, delete: 3 };

type Container = Record<string | number, unknown>;

interface ChatFile {
  readonly chat: JsonObject | undefined;
  readonly losses: readonly Loss[];
}

/** Keys come from the file. None may reach a prototype, resize an array or leave a hole in one. */
function accepts(container: unknown, key: Json | undefined): key is string | number {
  if (Array.isArray(container))
    return typeof key === "number" && Number.isInteger(key) && key >= 0 && key <= container.length;
  return asObject(container) !== undefined && typeof key === "string" && key !== "__proto__";
}

const childOf = (container: unknown, key: Json | undefined): unknown =>
  accepts(container, key) && Object.hasOwn(container as Container, key) ? (container as Container)[key] : undefined;

/** Returns false for an edit that does not fit the chat. */
function apply(chat: JsonObject | undefined, { kind, k: path, v: value, i: kept }: JsonObject): boolean {
  if (!Array.isArray(path)) return false;
  const keys: readonly Json[] = path;
  const key = keys.at(-1);
  const parent = keys.slice(0, -1).reduce<unknown>(childOf, chat);
  if (!accepts(parent, key)) return false;
  if (kind !== EDIT.push) {
    (parent as Container)[key] = kind === EDIT.set ? value : undefined;
    return true;
  }
  const list = childOf(parent, key) ?? [];
  const items = value ?? [];
  if (!Array.isArray(list) || !Array.isArray(items)) return false;
  // The editor cuts the list to `i` items before it adds any.
  if (typeof kept === "number" && kept >= 0) list.splice(kept);
  for (const item of items) list.push(item);
  (parent as Container)[key] = list;
  return true;
}

function replayEdits(path: string): ChatFile {
  let chat: JsonObject | undefined;
  const pieces = followJsonl(path, null, {
    start: () => null,
    record(edit, _, report, line) {
      const { kind } = edit;
      if (typeof kind !== "number") return report.lose("damaged", line);
      if (!Object.values(EDIT).includes(kind)) return report.lose("unknown", line, `edit ${kind}`);
      const fits = kind === EDIT.start ? asObject(edit.v) !== undefined : apply(chat, edit);
      if (!fits) report.lose("damaged", line);
      else if (kind === EDIT.start) chat = asObject(edit.v);
    },
  });
  const losses = [...pieces].flatMap((piece) => piece.losses);
  return { chat, losses };
}

export function loadChat(path: string): ChatFile {
  if (path.endsWith(".jsonl")) return replayEdits(path);
  const text = readText(path, MAX_BYTES);
  const chat = parseObject(text);
  return { chat, losses: chat || text.trim() === "" ? [] : [{ reason: "damaged", count: 1, firstLine: 1 }] };
}
