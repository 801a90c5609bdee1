// Where the time went, and whether the work was checked.

import {
  longDuration,
  type Postmortem,
  percent,
  type RunView,
  TIME_KINDS,
  type TimeKind,
  type TimeSplit,
} from "@escouade/engine/core";
import { figure, table } from "../../../shell/terminal/table.ts";
import { duration } from "../../../shell/views/figures.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import type { Passage } from "./passage.ts";
import { heaviest } from "./tables.ts";

const MAX_PARTS = 12;

const TIME_TITLES: Readonly<Record<TimeKind, string>> = {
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
  const parts = time.parts.length > 1 ? heaviest(time.parts, MAX_PARTS, ({ elapsedMs }) => elapsedMs) : [];
  const rows: (TimeSplit & { readonly name: string | null })[] = [...parts, { ...time, name: "all" }];
  // Under half a second would show as 0s.
  const shown = (ms: number): string => (ms < 500 ? "" : duration(ms));
  return table(screen, rows, [
    { title: "time went to", shrinks: true, text: ({ name }) => name ?? "(outside)" },
    ...TIME_KINDS.map((kind) => figure(TIME_TITLES[kind], (row: TimeSplit) => shown(row[kind]))),
    figure("elapsed", ({ elapsedMs }) => duration(elapsedMs)),
  ]);
}

export function timePassage({ time }: Postmortem): Passage {
  if (!time) return { title: "Time", blocks: [] };
  const shares = TIME_KINDS.filter((kind) => time[kind] > 0)
    .toSorted((one, other) => time[other] - time[one])
    .map((kind) => `${TIME_TITLES[kind]} ${percent(time[kind], time.elapsedMs)}`);
  return { title: "Time", blocks: [`${longDuration(time.elapsedMs)} went to: ${shares.join(", ")}.`] };
}

/** Says what checked a run's last edit. An edit that was not checked, or failed, has a finding instead. */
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
