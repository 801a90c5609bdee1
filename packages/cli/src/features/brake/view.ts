import { printable, usd } from "@escouade/engine/core";
import { BRAKES, type Brake, type BrakeStatus, type BrakeTrip } from "@escouade/engine/runtime";
import type { Screen } from "../../shell/terminal/screen.ts";
import { type Column, table } from "../../shell/terminal/table.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { moment } from "../../shell/views/figures.ts";

type Harness = BrakeStatus["harnesses"][number];

const STATES = {
  enforced: { words: "enforced", style: undefined },
  observed: { words: "only observed", style: "yellow" },
  inactive: { words: "inactive", style: "dim" },
} as const;

const indented = (text: string, { width }: Screen): string[] => wrap(text, width - 2).map((line) => `  ${line}`);

function columnOf(brake: Brake, { settings }: BrakeStatus): Column<Harness> {
  const cap = brake === "returns" ? undefined : settings[brake];
  return {
    title: cap === undefined ? "returns past max" : `${usd(cap)} a ${brake}`,
    text: ({ brakes }) => STATES[brakes[brake].state].words,
    style: ({ brakes }) => STATES[brakes[brake].state].style,
  };
}

function tripLines({ id, at, harness, session, reason, enforced }: BrakeTrip, screen: Screen): string[] {
  const who = printable(`${harness} session ${session.slice(0, 12)}`);
  const head = `${screen.paint("bold", id)}  ${moment(at)}  ${who}${enforced ? "" : "  (too late to stop it)"}`;
  return [head, ...indented(reason, screen)];
}

export function statusLines(status: BrakeStatus, screen: Screen): string[] {
  const { project, settings, trips, lapse } = status;
  const set = BRAKES.filter((brake) => settings[brake] !== undefined);
  if (set.length === 0)
    return [`No brake is set in ${printable(project)}.`, "To set some: escouade brake set --returns --day-usd 20"];

  const found = status.harnesses.filter((harness) => harness.found);
  const harnesses = found.length > 0 ? found : status.harnesses;
  const notes = harnesses.flatMap(({ label, brakes }) =>
    [...new Set(set.flatMap((brake) => brakes[brake].note ?? []))].map((note) => `${label}: ${note}`),
  );
  if (lapse) notes.push(`Last let through unchecked on ${moment(lapse.at)}. ${lapse.reason}`);
  return [
    screen.paint("bold", `Brakes in ${printable(project)}`),
    "",
    ...table(screen, harnesses, [{ text: ({ label }) => label }, ...set.map((brake) => columnOf(brake, status))]),
    ...(notes.length > 0 ? ["", ...notes.flatMap((note) => wrap(note, screen.width, "  "))] : []),
    "",
    ...(trips.length === 0
      ? ["Nothing has tripped."]
      : [
          screen.paint("red", "Tripped"),
          ...trips.flatMap((trip) => tripLines(trip, screen)),
          "",
          "To let the work go on: escouade brake lift",
        ]),
  ];
}

export function liftLines(lifted: readonly BrakeTrip[], screen: Screen): string[] {
  if (lifted.length === 0) return ["Nothing has tripped in this project, so nothing was lifted."];
  const grantOf = ({ brake }: BrakeTrip): string =>
    brake === "returns" ? "It may do so once more." : "It may spend the cap's amount once more.";
  return [
    ...lifted.flatMap((trip) => [`Lifted ${trip.id}.`, ...indented(`${trip.reason} ${grantOf(trip)}`, screen)]),
    "Tell the agent to go on.",
  ];
}
