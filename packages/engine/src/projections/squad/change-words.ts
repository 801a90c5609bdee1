// A held edit in words. Only what would differ is said, since that is what the lead confirms.

import type { Change } from "../../domain/squad/events.ts";
import type { Terms } from "../../domain/squad/mission.ts";
import type { SquadState } from "../../domain/squad/state.ts";

type Value = string | number | null | readonly string[];
type Fields = Readonly<Record<string, Value>>;

const isList = (value: Value | undefined): value is readonly string[] => Array.isArray(value);
const shown = (value: Value | undefined): string =>
  value === null || value === undefined ? "none" : JSON.stringify(value);

function differences(before: Fields, after: Fields): string {
  const parts = Object.entries(after).flatMap(([key, value]) => {
    const old = before[key];
    if (!isList(value)) return value === (old ?? null) ? [] : `${key} goes from ${shown(old)} to ${shown(value)}`;
    const were = isList(old) ? old : [];
    return [
      ...were.filter((item) => !value.includes(item)).map((item) => `${key} loses ${shown(item)}`),
      ...value.filter((item) => !were.includes(item)).map((item) => `${key} gains ${shown(item)}`),
    ];
  });
  return parts.join("; ") || "nothing changes";
}

const fieldsOf = ({ exit, budget, ...rest }: Terms): Fields => ({
  ...rest,
  exit: exit.map(({ kind, text }) => `${kind}: ${text}`),
  "budget.usd": budget.usd,
  "budget.messages": budget.messages,
});

export function wordsFor({ tasks, terms, seats }: SquadState, change: Change): string {
  switch (change.type) {
    case "terms-amended":
      return differences(fieldsOf(terms), fieldsOf(change.terms));
    case "task-planned":
      return `${change.task.id}: ${differences(tasks.get(change.task.id)?.task ?? { id: change.task.id }, change.task)}`;
    case "ownership-set":
      return differences(
        { [change.name]: seats.get(change.name)?.teammate.owns ?? [] },
        { [change.name]: change.owns },
      );
  }
}
