// What `install` and `uninstall` change, as a document and as text.
import { maskSecrets, printable } from "@escouade/engine/core";
import { changesIn, type FileChange, type SetupPlan, type SetupRequest } from "@escouade/engine/runtime";
import { diffArrays } from "diff";
import type { Screen } from "../../shell/terminal/screen.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { withShortPaths } from "../../shell/views/paths.ts";

const MAX_DIFF_LINES = 30;
const HEAD_LINES = 5;

const CONTENTS: Readonly<Record<FileChange["holds"], string>> = {
  hooks: "hooks",
  server: "MCP server",
  plugin: "plugin",
  launcher: "launcher",
  skill: "skill",
};

/** The user may have typed a secret into a script of ours. */
const diffOf = ({ before, after }: FileChange): string[] =>
  diffArrays([...before], [...after]).flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => (added ? `+ ${line}` : `- ${maskSecrets(line)}`)) : [],
  );

const filesOf = (changes: readonly FileChange[]) =>
  changes.map((change) => ({ path: change.path, holds: change.holds, action: change.action, diff: diffOf(change) }));

function remainsOf(plan: SetupPlan, dataFolder: string | undefined) {
  const emptied = changesIn(plan).filter(({ isLeftEmpty }) => isLeftEmpty);
  return [
    ...(dataFolder ? [{ path: dataFolder, what: "your history, your settings and the launcher" }] : []),
    ...emptied.map(({ path }) => ({ path, what: "now empty" })),
    ...changesIn(plan).flatMap(({ path, isTheirs }) =>
      isTheirs ? [{ path, what: "yours, since you edited it" }] : [],
    ),
  ];
}

export function setupDocument(plan: SetupPlan, applied: boolean, left?: { readonly dataFolder: string | undefined }) {
  return {
    applied,
    launcher: filesOf(plan.launcher),
    harnesses: plan.harnesses.map(({ adapter: { harness, label, setup }, changes }) => ({
      harness,
      label,
      files: filesOf(changes),
      trust: changes.some(({ action, after, holds }) => holds !== "skill" && action !== "keep" && after.length > 0)
        ? (setup.trust ?? null)
        : null,
    })),
    remains: left && remainsOf(plan, left.dataFolder),
  };
}

type SetupDocument = ReturnType<typeof setupDocument>;

function diffLines(diff: readonly string[], { paint }: Screen): string[] {
  const lines = diff.map((line) => paint(line.startsWith("+") ? "cyan" : "red", printable(line).trimEnd()));
  if (lines.length <= MAX_DIFF_LINES) return lines;
  return [
    ...lines.slice(0, HEAD_LINES),
    paint("dim", `  and ${lines.length - HEAD_LINES} more lines, which --json shows`),
  ];
}

export function changeLines({ launcher, harnesses }: SetupDocument, home: string, screen: Screen): string[] {
  return [{ label: "Escouade", files: launcher }, ...harnesses].flatMap(({ label, files }) =>
    files
      .filter(({ action }) => action !== "keep")
      .flatMap(({ path, holds, action, diff }) => [
        screen.paint("bold", `${printable(label)}, ${CONTENTS[holds]}: ${action} ${withShortPaths(path, home)}`),
        ...(action === "delete" ? [] : diffLines(diff, screen)),
        "",
      ]),
  );
}

const listed = (labels: readonly string[]): string => new Intl.ListFormat("en-GB").format(labels);

export function outcomeLines(
  direction: SetupRequest["direction"],
  { applied, harnesses, remains = [] }: SetupDocument,
  home: string,
  { width }: Screen,
): string[] {
  const say = (text: string): string[] => wrap(text, width, "  ");
  if (direction === "uninstall") {
    const changed = harnesses.filter(({ files }) => files.some(({ action }) => action !== "keep"));
    return [
      ...say(applied ? `Removed from ${listed(changed.map(({ label }) => label))}.` : "There is nothing to remove."),
      "",
      "What remains:",
      ...remains.map(({ path, what }) => `  ${withShortPaths(path, home)}: ${what}`),
      "  .escouade/ in any project where you saved workflows",
      "  the command itself: `npm uninstall -g escouade` removes it",
    ];
  }
  const labels = listed(harnesses.map(({ label }) => label));
  if (!applied) return say(`Already installed for ${labels}.`);
  return [
    ...say(`Installed for ${labels}.`),
    ...harnesses.flatMap(({ label, trust }) => (trust ? say(`${label} needs your trust. ${trust}`) : [])),
    ...say("Start a new session. `escouade doctor` then shows whether the hooks fire."),
  ];
}
