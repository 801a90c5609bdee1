import { basename, sep } from "node:path";
import type { Postmortem, Spend } from "@escouade/engine/core";
import type { Screen } from "../terminal/screen.ts";
import type { Column } from "../terminal/table.ts";
import { bar, cost, duration } from "./figures.ts";

const SHORT_ID = 8;

/** What every part of a view needs to know. */
export interface Setting {
  readonly screen: Screen;
  readonly home: string;
  readonly isDemo: boolean;
  /** The harnesses' names, by id. */
  readonly labels: ReadonlyMap<string, string>;
}

/** Lines that belong together. An empty section takes no room. */
export type Section = readonly string[];

export const projectName = (project: string | null): string =>
  project === null ? "(no project)" : basename(project) || project;

export const shortPath = (path: string, { home }: Setting): string =>
  path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;

/** The command that opens a run or a session, with as much of its id as tells it from the others. */
export function opener({ sessions, runs }: Postmortem, { isDemo }: Setting): (id: string) => string {
  const ids = [...sessions, ...runs].map(({ id }) => id);
  return (id) => {
    let length = SHORT_ID;
    while (length < id.length && ids.some((other) => other !== id && other.startsWith(id.slice(0, length)))) length++;
    const short = id.slice(0, length);
    // The line is there to be pasted into a shell, and an id comes from a transcript.
    const word = /^\w[\w.-]*$/.test(short) ? short : `-- '${short.replaceAll("'", "'\\''")}'`;
    return `escouade replay ${isDemo ? "--demo " : ""}${word}`;
  };
}

export const activeColumn: Column<Spend> = {
  title: "active",
  align: "right",
  text: ({ activeMs }) => duration(activeMs),
};
export const costColumn: Column<Spend> = { title: "cost", align: "right", text: cost };

export function barColumn(rows: readonly Spend[]): Column<Spend> {
  const largest = rows.reduce((max, { costUsd }) => Math.max(max, costUsd ?? 0), 0);
  return { text: ({ costUsd }) => bar(costUsd, largest), style: () => "cyan" };
}
