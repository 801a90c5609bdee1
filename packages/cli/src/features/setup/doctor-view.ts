import { plural, printable } from "@escouade/engine/core";
import type { CheckVerdict, Diagnosis } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../shell/terminal/screen.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { withShortPaths } from "../../shell/views/paths.ts";

const STYLES: Readonly<Record<CheckVerdict["status"], Style>> = {
  ok: "cyan",
  note: "dim",
  warning: "yellow",
  error: "red",
};
const MARGIN = "  warning  ".length;

function verdictLines({ status, message, fix }: CheckVerdict, home: string, { width, paint }: Screen): string[] {
  return [message, ...(fix ? [`Fix: ${fix}`] : [])]
    .flatMap((text) => wrap(withShortPaths(text, home), width - MARGIN))
    .map(
      (line, index) => (index === 0 ? paint(STYLES[status], `  ${status}`.padEnd(MARGIN)) : " ".repeat(MARGIN)) + line,
    );
}

export function doctorView({ harnesses, findings }: Diagnosis, home: string, screen: Screen): string[] {
  const sections = [{ harness: null, label: "Escouade" }, ...harnesses].flatMap(({ harness, label }) => {
    const own = findings.filter((finding) => finding.harness === harness);
    if (own.length === 0) return [];
    return [screen.paint("bold", printable(label)), ...own.flatMap((one) => verdictLines(one, home, screen)), ""];
  });
  const absent = harnesses.filter(({ found }) => !found).map(({ label }) => label);
  const counts = (["error", "warning"] as const).flatMap((status) => {
    const count = findings.filter((finding) => finding.status === status).length;
    return count > 0 ? [plural(count, status)] : [];
  });
  return [
    ...sections,
    ...(absent.length > 0 ? wrap(`Not on this machine: ${absent.join(", ")}.`, screen.width) : []),
    counts.length > 0 ? `${counts.join(" and ")}.` : "Nothing is wrong.",
  ];
}
