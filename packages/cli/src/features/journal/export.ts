import { plural, printable } from "@escouade/engine/core";
import { type Counts, loadExporter, loadImporter } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { holdingsOf, targetOf, WAY_OUT, writeFile, writeOut } from "./export-file.ts";

const inWords = ({ observations, sources, events }: Counts): string =>
  `${plural(observations, "observation")}, ${plural(sources, "source")} and ${plural(events, "event")}`;

export const exportCommand: Handler = async (input) => {
  if (input.has("otlp")) return (await import("./otlp.ts")).otlpCommand(input);
  if (input.has("follow")) throw new UsageError("--follow goes with --otlp URL.");
  const [given = "-"] = input.operands;
  if (given === "-" && input.has("json")) throw new UsageError("With --json, name the FILE to write the export to.");
  const file = given === "-" ? undefined : targetOf(given);
  const folder = input.has("project") ? projectFolder(input) : undefined;
  if (folder !== undefined && input.has("rescue"))
    throw new UsageError("A rescue saves every project. Leave out --project.");
  const { asJsonl, exportJournal } = await loadExporter();
  const earlier = file === undefined ? undefined : await holdingsOf(file, given);
  const check = (): void => {
    const hint = input.has("private") || input.has("rescue") ? "" : " If it is a backup, add --private.";
    if (earlier?.areMatched === false)
      throw new Error(`${given} holds history that this export lacks. ${WAY_OUT}${hint}`);
  };
  const request = { withPrivate: input.has("private"), rescues: input.has("rescue"), folder };
  const result = await runEngine(
    exportJournal(request, async (entries, ...rest) => {
      const chunks = asJsonl(earlier?.match(entries) ?? entries, ...rest);
      return file === undefined ? writeOut(chunks) : writeFile(file, chunks, check);
    }),
  );
  const { isWhole, ...document } = result;
  return {
    json: { file, ...document },
    text: () => (file === undefined ? [] : [`Wrote ${inWords(result)} to ${printable(given)}.`]),
    failed: !isWhole,
    warnings: result.warnings,
  };
};

export const importCommand: Handler = async ({ operands: [file] }) => {
  if (file === "-" && process.stdin.isTTY) throw new UsageError("Pipe an export into it, or name its file.");
  const { importJournal } = await loadImporter();
  const result = await runOnDisk(importJournal(file === "-" ? undefined : file));
  const isNews = Object.values(result.added).some((count) => count > 0);
  return {
    json: result,
    text: () => [isNews ? `Added ${inWords(result.added)}.` : "There was nothing to add."],
    warnings: result.warnings,
  };
};
