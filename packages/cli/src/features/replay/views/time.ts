// Where the time went, and whether the work was checked.
import { type Postmortem, type RunView, TIME_KINDS, type TimeKind, type TimeSplit } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import { duration } from "../../../shell/views/figures.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";

const MAX_PARTS = 12;

export const TIME_TITLES: Readonly<Record<TimeKind, string>> = {
  model: "model",
  tools: "tools",
  subagents: "sub-agents",
  person: "a person",
  peer: "a peer",
  limit: "limits",
  unknown: "unknown",
};

export function timeTable({ time }: Postmortem, { screen }: Setting): Section {
  if (!time) return [];
  const longest = new Set(time.parts.toSorted((one, other) => other.elapsedMs - one.elapsedMs).slice(0, MAX_PARTS));
  const parts = time.parts.length > 1 ? time.parts.filter((part) => longest.has(part)) : [];
  const rows: (TimeSplit & { readonly name: string | null })[] = [...parts, { ...time, name: "all" }];
  // Under half a second would show as 0s.
  const shown = (ms: number): string => (ms < 500 ? "" : duration(ms));
  return table(screen, rows, [
    { title: "time went to", shrinks: true, text: ({ name }) => name ?? "(outside)" },
    ...TIME_KINDS.map((kind) => ({
      title: TIME_TITLES[kind],
      align: "right" as const,
      text: (row: TimeSplit) => shown(row[kind]),
    })),
    { title: "elapsed", align: "right", text: ({ elapsedMs }) => duration(elapsedMs) },
  ]);
}

/** Where it is a finding, that says it. */
export function checkedLine({ lastEdit }: Pick<RunView, "lastEdit">): string[] {
  if (!lastEdit) return [];
  const { path, check, by } = lastEdit;
  const words = {
    passed: `was followed by \`${by}\`, which passed`,
    step: `was followed by the step ${by}`,
    unknown:
      by === null ? "may have been checked: the harness does not show" : `was followed by ${by}, which may be a check`,
  };
  return check === "none" || check === "failed" ? [] : [`Its last edit, to ${path}, ${words[check]}.`];
}
