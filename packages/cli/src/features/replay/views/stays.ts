// The way through a workflow, a line for each stay.
import { plural, type StayView } from "@escouade/engine/core";
import { table } from "../../../shell/terminal/table.ts";
import { activeColumn, barColumn, costColumn, type Section, type Setting } from "../../../shell/views/setting.ts";

function counted(names: readonly string[]): string[] {
  return [...new Set(names)].map((name) => {
    const count = names.filter((other) => other === name).length;
    return count > 1 ? `${name} ×${count}` : name;
  });
}

function files({ did, filesWritten }: StayView): string[] {
  const names = did
    .filter((deed) => deed.startsWith("file:"))
    .map((deed) => deed.slice(Math.max(deed.lastIndexOf("/"), 4) + 1));
  return filesWritten > 2 || names.length < filesWritten ? [plural(filesWritten, "file")] : names;
}

function whatHappened(stay: StayView): string {
  const { returned, reason, outcome } = stay;
  const ending = outcome === "failed" || outcome === "stopped" || outcome === "running" ? [outcome] : [];
  if (returned) {
    const which = `return ${returned.count}${returned.max === null ? "" : ` of ${returned.max}`}`;
    return [
      returned.declared ? (reason ? `${which}: ${reason}` : which) : `undeclared return from ${returned.from}`,
      ...ending,
    ].join(" · ");
  }
  const commands =
    stay.step === null ? stay.did.filter((deed) => deed.startsWith("skill:")).map((deed) => `/${deed.slice(6)}`) : [];
  const turns = stay.step === null && stay.turns > 0 ? [plural(stay.turns, "turn")] : [];
  return [
    ...(stay.lap ? ["next lap"] : []),
    ...ending,
    ...turns,
    ...commands,
    ...counted(stay.subagents),
    ...files(stay),
  ].join(" · ");
}

export function staysTable(stays: readonly StayView[], { screen }: Setting): Section {
  const tone = ({ overMax, rework, step }: StayView) =>
    overMax ? "red" : rework ? "yellow" : step === null ? "dim" : undefined;
  return table(screen, stays, [
    { align: "right", text: (_, index) => String(index + 1), style: () => "dim" },
    {
      title: "step",
      shrinks: true,
      text: (stay) => `${stay.return ? "↩ " : ""}${stay.step ?? "(outside)"}`,
      style: tone,
    },
    activeColumn,
    costColumn,
    { ...barColumn(stays), style: (stay) => tone(stay) ?? "cyan" },
    { shrinks: true, text: whatHappened, style: (stay) => (stay.return ? tone(stay) : undefined) },
  ]);
}
