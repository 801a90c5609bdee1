import { type Postmortem, withCommas } from "@escouade/engine/core";
import { figure } from "../../../shell/terminal/table.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { grid, type Passage } from "./passage.ts";
import { activeColumn, barColumn, costColumn, reworkColumn, shortTable } from "./tables.ts";

export type ShareKey = "person" | "machine";

export const isShareKey = (text: string | undefined): text is ShareKey => text === "person" || text === "machine";

/** Whose work it is, for a title. Empty for this machine's own history. */
export function peopleIn({ everyone, sessions }: Postmortem): string {
  const people = everyone ? [] : [...new Set(sessions.flatMap(({ person }) => person ?? []))];
  return people.join(", ");
}

export function sharesTable({ everyone }: Postmortem, by: ShareKey, limit: number, setting: Setting): Section {
  const all = everyone?.by[by] ?? [];
  const rows = all.slice(0, limit);
  return shortTable(setting, { rows, count: all.length, how: `--by ${by}` }, [
    { title: by.padEnd(20), shrinks: true, text: ({ key }) => key ?? "" },
    figure("sessions", ({ sessions }) => withCommas(String(sessions))),
    activeColumn,
    { ...costColumn, title: "cost".padStart(9) },
    barColumn(rows),
    reworkColumn,
    { shrinks: true, text: ({ people }) => (by === "machine" ? people.join(", ") : ""), style: () => "dim" },
  ]);
}

export function peoplePassage({ everyone }: Postmortem): Passage {
  const blocks = grid(everyone?.by.person ?? [], [
    { title: "person", text: ({ key }) => key ?? "" },
    { title: "machines", text: ({ machines }) => machines.join(", ") },
    figure("sessions", ({ sessions }) => String(sessions)),
    activeColumn,
    costColumn,
    reworkColumn,
  ]);
  return { title: "People", blocks };
}
