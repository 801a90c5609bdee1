// Our entries in a harness's settings: finding, adding and removing them, and nothing of the user's.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../base/collections.ts";
import { asObject, type Json, type JsonObject } from "../../base/json.ts";
import type { HooksAddition, ServerAddition, SettingsFile } from "../../harness/kit/setup.ts";
import { type JsonPath, parseJson, withoutEmpty, withoutValue, withValue } from "./json-text.ts";
import { callsLauncher, isHookLine, isListenerLine } from "./launcher.ts";
import { TOOL_CHOICES, type ToolChoice, toolsIn, withTools } from "./server-tools.ts";
import { parseToml, withTable } from "./toml-text.ts";

export const SERVER_NAME = "escouade";

type SettingsAddition = HooksAddition | ServerAddition;
type HandlerList = "handlers" | "listeners";

interface Handler {
  readonly event: string;
  readonly list: HandlerList;
  readonly path: JsonPath;
  /** What to remove with the handler: its whole group, if it is alone there. */
  readonly removable: JsonPath;
  readonly value: JsonObject;
}

export const parseSettings = (text: string, { format }: SettingsFile): JsonObject =>
  format === "toml" ? parseToml(text) : parseJson(text, format === "jsonc");

const listOf = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : []);

function ourHandlers(settings: JsonObject): Handler[] {
  const found: Handler[] = [];
  for (const [event, items] of Object.entries(asObject(settings.hooks) ?? {})) {
    listOf(items).forEach((item, index) => {
      const place = ["hooks", event, index];
      const group = listOf(asObject(item)?.hooks);
      (group.length > 0 ? group : [item]).forEach((handler, rank) => {
        const value = asObject(handler);
        const path = group.length > 0 ? [...place, "hooks", rank] : place;
        if (!value || !Object.values(value).some(isHookLine)) return;
        const list = Object.values(value).some(isListenerLine) ? "listeners" : "handlers";
        found.push({ event, list, path, removable: group.length > 1 ? path : place, value });
      });
    });
  }
  return found;
}

export const serverIn = (settings: JsonObject, { table }: ServerAddition): JsonObject | undefined =>
  asObject(asObject(settings[table])?.[SERVER_NAME]);

/** The fields to write again. What the user has tuned stays, such as a timeout or arguments after ours. */
function staleFields(present: JsonObject, wanted: JsonObject): [string, Json][] {
  return Object.entries(wanted).flatMap(([key, value = null]): [string, Json][] => {
    const fresh = Array.isArray(value) ? [...value, ...listOf(present[key]).slice(value.length)] : value;
    // A command line is written for one shell, so the two change together.
    const isOurs = callsLauncher(value) || key === "shell";
    const isStale = present[key] === undefined || (isOurs && !isDeepStrictEqual(present[key], fresh));
    return isStale ? [[key, fresh]] : [];
  });
}

const refreshed = (text: string, path: JsonPath, present: JsonObject, wanted: JsonObject): string =>
  staleFields(present, wanted).reduce((edited, [key, value]) => withValue(edited, [...path, key], value), text);

function withoutHandlers(text: string, { required }: HooksAddition, goes: (one: Handler, all: Handler[]) => boolean) {
  let edited = text;
  for (;;) {
    const all = ourHandlers(parseJson(edited));
    const handler = all.findLast((one) => goes(one, all));
    if (!handler) return edited;
    edited = withoutEmpty(withoutValue(edited, handler.removable), ["hooks", handler.event]);
    if (!required?.hooks) edited = withoutEmpty(edited, ["hooks"]);
  }
}

/** Our hooks go last and stay in place, since a harness may remember its trust in a hook by its position. */
function withHooks(text: string, addition: HooksAddition): string {
  const { isGrouped, required = {} } = addition;
  const isSurplus = (one: Handler, all: Handler[]): boolean =>
    !Object.hasOwn(addition[one.list] ?? {}, one.event) ||
    one !== all.find(({ event, list }) => event === one.event && list === one.list);
  const withList = (start: string, list: HandlerList): string => {
    const settings = parseJson(start);
    const present = ourHandlers(settings).filter((handler) => handler.list === list);
    return Object.entries(addition[list] ?? {}).reduce((edited, [event, wanted]) => {
      const own = present.find((handler) => handler.event === event);
      if (own) return refreshed(edited, own.path, own.value, wanted);
      const end = listOf(asObject(settings.hooks)?.[event]).length;
      return withValue(edited, ["hooks", event, end], isGrouped ? { hooks: [wanted] } : wanted);
    }, start);
  };
  const pruned = withoutHandlers(text, addition, isSurplus);
  return withList(withList(refreshed(pruned, [], parseJson(pruned), required), "handlers"), "listeners");
}

function withServer(text: string, addition: ServerAddition, tools: ToolChoice | undefined): string {
  const { format, table, entry } = addition;
  const present = serverIn(parseSettings(text, addition), addition);
  // An entry of that name that the user wrote is left alone.
  if (present && !callsLauncher(present)) return text;
  const fresh = withTools({ ...present, ...Object.fromEntries(staleFields(present ?? {}, entry)) }, tools);
  const changed = Object.entries(fresh).filter(([key, value]) => value !== present?.[key]);
  if (changed.length === 0) return text;
  if (format === "toml") return withTable(text, table, SERVER_NAME, fresh);
  if (!present) return withValue(text, [table, SERVER_NAME], fresh);
  return changed.reduce((edited, [key, value = null]) => withValue(edited, [table, SERVER_NAME, key], value), text);
}

export const withEntries = (text: string, addition: SettingsAddition, tools?: ToolChoice): string =>
  addition.kind === "hooks" ? withHooks(text, addition) : withServer(text, addition, tools);

export function withoutEntries(text: string, addition: SettingsAddition): string {
  if (addition.kind === "hooks") return withoutHandlers(text, addition, () => true);
  const { format, table } = addition;
  if (!callsLauncher(serverIn(parseSettings(text, addition), addition))) return text;
  return format === "toml"
    ? withTable(text, table, SERVER_NAME, undefined)
    : withoutEmpty(withoutValue(text, [table, SERVER_NAME]), [table]);
}

/** Shows only the parts that are as we would write them. Anything else may be a secret of the user's. */
function shown(value: Json | undefined, model: Json | undefined): Json | undefined {
  if (value === undefined || value === model) return value;
  if (Array.isArray(model) && Array.isArray(value))
    return model.map((item, index) => shown(value[index], item) ?? null);
  const fields = asObject(value);
  const wanted = asObject(model);
  if (!fields || !wanted) return "…";
  return Object.fromEntries(Object.entries(wanted).map(([key, item]) => [key, shown(fields[key], item)]));
}

/** Our entries as lines of text, which is all that is ever shown of a settings file. */
export function ourEntries(settings: JsonObject, addition: SettingsAddition): string[] {
  if (addition.kind === "server") {
    const server = serverIn(settings, addition);
    const choice = TOOL_CHOICES.find((one) => one === toolsIn(server ?? {}));
    const text = JSON.stringify(shown(server, choice ? withTools(addition.entry, choice) : addition.entry));
    return callsLauncher(server) ? [`${addition.table}.${SERVER_NAME}: ${text}`] : [];
  }
  const alike = groupBy(ourHandlers(settings), ({ event, list, value }) =>
    JSON.stringify(shown(value, addition[list]?.[event])),
  );
  return Array.from(alike, ([text, own]) => `${own.map(({ event }) => event).join(", ")}: ${text}`);
}
