import { basename, isAbsolute, relative, sep } from "node:path";
import { groupBy, type Postmortem, type Spend } from "@escouade/engine/core";
import type { Screen } from "../terminal/screen.ts";
import type { Column } from "../terminal/table.ts";
import { wrap } from "../terminal/text.ts";
import { bar, cost, duration, usd } from "./figures.ts";

const SHORT_ID = 8;
/** Enough where every other id is known. */
const SHORTEST_ID = 4;
/** A team has ids that are not listed, and some harnesses begin theirs with the time. */
const TEAM_ID = 13;

/** What every part of a view needs to know. */
export interface Setting {
  readonly screen: Screen;
  readonly home: string;
  /** Paths under it are shown from it. */
  readonly folder?: string | undefined;
  readonly isDemo: boolean;
  readonly isEveryone?: boolean;
  /** The harnesses' names, by id. */
  readonly labels: ReadonlyMap<string, string>;
}

/** Lines that belong together. An empty section takes no room. */
export type Section = readonly string[];

export const dimmed = (sentences: readonly string[], { screen }: Setting): Section =>
  sentences.flatMap((one) => wrap(one, screen.width)).map((line) => screen.paint("dim", line));

/** With an empty line between them. */
export const joined = (sections: readonly Section[]): string[] =>
  sections.filter((one) => one.length > 0).flatMap((one, index) => (index === 0 ? one : ["", ...one]));

export const projectName = (project: string | null): string =>
  project === null ? "(no project)" : basename(project) || project;

export const shortPath = (path: string, { home }: Setting): string =>
  path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;

/** From the current folder if it is under it, so that a terminal can open it. */
export function placeOf(path: string, setting: Setting): string {
  // A stream of the journal is no file.
  if (!isAbsolute(path)) return path || ".";
  const near = setting.folder === undefined ? path : relative(setting.folder, path);
  return isAbsolute(near) || near.split(sep)[0] === ".." ? shortPath(path, setting) : near || ".";
}

/** The command that opens something, with as much of its id as tells it from the others. */
export function opener(
  { work, sessions, runs, squads, plans }: Postmortem,
  { isDemo, isEveryone }: Setting,
  hasEveryId = false,
): (id: string) => string {
  const ids = [...work, ...sessions, ...runs, ...squads, ...plans].map(({ id }) => id);
  const alike = groupBy(ids, (id) => id.slice(0, SHORTEST_ID));
  return (id) => {
    let length = isEveryone ? TEAM_ID : hasEveryId ? SHORTEST_ID : SHORT_ID;
    const others = alike.get(id.slice(0, SHORTEST_ID)) ?? [];
    while (length < id.length && others.some((other) => other !== id && other.startsWith(id.slice(0, length))))
      length++;
    const short = id.slice(0, length);
    // The line is there to be pasted into a shell, and an id comes from a transcript.
    const word = /^\w[\w.-]*$/.test(short) ? short : `-- '${short.replaceAll("'", "'\\''")}'`;
    return `escouade replay ${isDemo ? "--demo " : isEveryone ? "--everyone " : ""}${word}`;
  };
}

export const activeColumn: Column<Pick<Spend, "activeMs">> = {
  title: "active",
  align: "right",
  text: ({ activeMs }) => duration(activeMs),
};
export const costColumn: Column<Spend> = { title: "cost", align: "right", text: cost };

export const reworkColumn: Column<{ readonly reworkUsd: number | null }> = {
  title: "rework",
  align: "right",
  text: ({ reworkUsd }) => (reworkUsd === 0 ? "" : usd(reworkUsd)),
  style: () => "yellow",
};

export function barColumn(rows: readonly Pick<Spend, "costUsd">[]): Column<Pick<Spend, "costUsd">> {
  const largest = rows.reduce((max, { costUsd }) => Math.max(max, costUsd ?? 0), 0);
  return { text: ({ costUsd }) => bar(costUsd, largest), style: () => "cyan" };
}
