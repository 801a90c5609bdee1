// The way through a workflow, a line for each stay.
import { counted, dotted, notableOutcome, plural, returnLabel, type StayView, stepLabel } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { activeColumn, barColumn, costColumn } from "./tables.ts";

function files({ did, filesWritten }: StayView): string[] {
  const names = did
    .filter((act) => act.startsWith("file:"))
    .map((act) => act.slice(Math.max(act.lastIndexOf("/"), 4) + 1));
  return filesWritten > 2 || names.length < filesWritten ? [plural(filesWritten, "file")] : names;
}

function whatHappened(stay: StayView): string {
  const { returned, reason, step, turns, lap } = stay;
  const outcome = notableOutcome(stay);
  if (returned) return dotted(returnLabel({ returned }) + (returned.declared && reason ? `: ${reason}` : ""), outcome);
  const commands = stay.did.filter((act) => act.startsWith("skill:")).map((act) => `/${act.slice(6)}`);
  const outside = step === null ? [turns > 0 && plural(turns, "turn"), ...commands] : [];
  return dotted(lap && "next lap", outcome, ...outside, ...counted(stay.subagents), ...files(stay));
}

export function staysTable(stays: readonly StayView[], { screen }: Setting): Section {
  const tone = ({ overMax, rework, step }: StayView) =>
    overMax ? "red" : rework ? "yellow" : step === null ? "dim" : undefined;
  return table(screen, stays, [
    { align: "right", text: (_, index) => String(index + 1), style: () => "dim" },
    { title: "step", shrinks: true, text: stepLabel, style: tone },
    activeColumn,
    costColumn,
    { ...barColumn(stays), style: (stay) => tone(stay) ?? "cyan" },
    { shrinks: true, text: whatHappened, style: (stay) => (stay.return ? tone(stay) : undefined) },
  ]);
}
