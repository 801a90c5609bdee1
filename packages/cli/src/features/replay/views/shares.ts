// A team's history by person and by machine.
import { type Postmortem, withCommas } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import {
  activeColumn,
  barColumn,
  costColumn,
  reworkColumn,
  type Section,
  type Setting,
} from "../../../shell/views/setting.ts";
import { moreLine } from "./groups.ts";

export type Whose = "person" | "machine";

export const isWhose = (text: string | undefined): text is Whose => text === "person" || text === "machine";

/** For a title. Empty for this machine's own history. */
export function whoseIn({ everyone, sessions }: Postmortem): string {
  const people = everyone ? [] : [...new Set(sessions.flatMap(({ person }) => person ?? []))];
  return people.join(", ");
}

export function sharesTable({ everyone }: Postmortem, whose: Whose, limit: number, setting: Setting): Section {
  const all = everyone?.by[whose] ?? [];
  const shares = all.slice(0, limit);
  return [
    ...table(setting.screen, shares, [
      { title: whose.padEnd(20), shrinks: true, text: ({ key }) => key ?? "" },
      { title: "sessions", align: "right", text: ({ sessions }) => withCommas(String(sessions)) },
      activeColumn,
      { ...costColumn, title: "cost".padStart(9) },
      barColumn(shares),
      reworkColumn,
      { shrinks: true, text: ({ people }) => (whose === "machine" ? people.join(", ") : ""), style: () => "dim" },
    ]),
    ...moreLine(all.length - shares.length, `--by ${whose}`, setting),
  ];
}
