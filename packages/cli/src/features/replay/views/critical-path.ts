import { groupBy, longDuration, type PathLink, type Postmortem, percent, plural } from "@escouade/engine/core";
import { figure } from "../../../shell/terminal/table.ts";
import { wrap } from "../../../shell/terminal/text.ts";
import { bar, clock, duration } from "../../../shell/views/figures.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { heaviest, shortTable } from "./tables.ts";

const MAX_LINKS = 12;
const MAX_NAMED = 4;

const lengthOf = (...links: readonly PathLink[]): number => links.reduce((sum, { from, to }) => sum + to - from, 0);
const nameOf = (who: string): string => (who === "person" ? "a person" : who === "engine" ? "Escouade" : who);

/** One line is enough for a run, whose stays are listed already. */
export function pathLine({ criticalPath }: Postmortem, { screen }: Setting): Section {
  const parts = Array.from(
    groupBy(criticalPath ?? [], ({ who }) => who),
    ([who, own]) => ({ who, ms: lengthOf(...own) }),
  );
  if (parts.length < 2) return [];
  const whole = lengthOf(...(criticalPath ?? []));
  const named = parts
    .toSorted((one, other) => other.ms - one.ms)
    .slice(0, MAX_NAMED)
    .map(({ who, ms }) => `${nameOf(who)} (${percent(ms, whole)})`);
  const rest = parts.length > MAX_NAMED ? ` and ${plural(parts.length - MAX_NAMED, "other")}` : "";
  return wrap(`Its ${longDuration(whole)} were set by ${named.join(", ")}${rest}.`, screen.width);
}

/** The longest links, in their order. */
export function pathTable(postmortem: Postmortem, setting: Setting): Section {
  const links = postmortem.criticalPath ?? [];
  const rows = heaviest(links, MAX_LINKS, lengthOf);
  const most = Math.max(0, ...rows.map((link) => lengthOf(link)));
  return [
    ...shortTable(setting, { rows, count: links.length, how: "--json" }, [
      { title: "critical path", text: ({ from }) => clock(from), style: () => "dim" },
      { shrinks: true, text: ({ who }) => nameOf(who), style: ({ who }) => (who === "person" ? "yellow" : undefined) },
      { shrinks: true, text: ({ what }) => what },
      figure("took", (link) => duration(lengthOf(link))),
      { text: (link) => bar(lengthOf(link), most), style: () => "cyan" },
    ]),
    ...pathLine(postmortem, setting),
  ];
}
