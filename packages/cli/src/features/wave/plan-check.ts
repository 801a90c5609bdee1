import { resolve } from "node:path";
import { plural } from "@escouade/engine/core";
import { checkoutOf, checkPlan, type PlanCheck } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { projectFolder } from "../../shell/engine.ts";
import { type Screen, type Style, screenOf } from "../../shell/terminal/screen.ts";
import { fit, widthOf, wrap } from "../../shell/terminal/text.ts";

/** Each label is followed by its texts, which start in one column. */
function labelled(screen: Screen, style: Style, rows: readonly (readonly [string, readonly string[]])[]): string[] {
  const labels = rows.map(([label]) => fit(label, 20));
  const column = Math.max(0, ...labels.map(widthOf)) + 4;
  return rows.flatMap(([, texts], row) => {
    const label = labels[row] ?? "";
    const first = `  ${screen.paint(style, label)}${" ".repeat(column - 2 - widthOf(label))}`;
    const lines = texts.flatMap((text) => wrap(text, screen.width - column));
    return lines.map((line, index) => (index === 0 ? first : " ".repeat(column)) + line);
  });
}

function checkView({ valid, waves, violations, warnings }: PlanCheck, screen: Screen): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [screen.paint("bold", title), ...lines, ""];
  const shown = waves.flatMap(({ number, agents }) => {
    const rows = agents.map(({ id, files }) => [id, files.length > 0 ? files : ["(no files)"]] as const);
    return section(`Wave ${number}`, labelled(screen, "cyan", rows));
  });
  const odd = warnings.map((warning) => ["!", [warning]] as const);
  const wrong = violations.map(({ rule, message }) => [rule, [message]] as const);
  const size = `${plural(waves.flatMap(({ agents }) => agents).length, "agent")} in ${plural(waves.length, "wave")}`;
  return [
    ...shown,
    ...section("Warnings", labelled(screen, "yellow", odd)),
    ...section("Violations", labelled(screen, "red", wrong)),
    valid
      ? `The plan is valid: ${size}.`
      : screen.paint("red", `The plan cannot be run: ${plural(violations.length, "violation")}.`),
  ];
}

export const checkCommand: Handler = async (input) => {
  const [path = ""] = input.operands;
  const folder = projectFolder(input);
  const holder = input.has("project") ? undefined : checkoutOf(resolve(path));
  const check = checkPlan(path, holder ?? checkoutOf(folder) ?? folder);
  return { json: check, text: () => checkView(check, screenOf(process.stdout, process.env)), failed: !check.valid };
};
