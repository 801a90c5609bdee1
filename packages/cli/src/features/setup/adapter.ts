import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Ability, checkAdapter } from "@escouade/engine/adapter";
import { printable } from "@escouade/engine/core";
import { importAdapter } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { installation, loadKit } from "../../shell/engine.ts";
import { table } from "../../shell/terminal/table.ts";
import { wrap } from "../../shell/terminal/text.ts";

const word = (ability: Ability): string => (typeof ability === "string" ? "partly" : ability ? "yes" : "no");

export const listCommand: Handler = async () => {
  const { adapters, warnings } = await installation();
  const rows = adapters.flatMap(({ harness, label, abilities }) =>
    Object.entries(abilities).map(([channel, shows]) => ({ harness, label, channel, ...shows })),
  );
  const facets = ["step", "subagent", "cost", "time"] as const;
  return {
    json: {
      adapters: adapters.map(({ harness, label, version, abilities }) => ({ harness, label, version, abilities })),
    },
    text: (screen) => [
      ...table(screen, rows, [
        { title: "harness", text: ({ harness }) => harness },
        { shrinks: true, text: ({ label }) => label },
        { title: "channel", text: ({ channel }) => channel },
        ...facets.map((facet) => ({ title: facet, text: (row: (typeof rows)[number]) => word(row[facet]) })),
      ]),
      "",
      ...rows.flatMap((row) =>
        facets.flatMap((facet) =>
          typeof row[facet] === "string"
            ? wrap(`${row.label}, ${row.channel}, ${facet}: ${row[facet]}.`, screen.width, "  ")
            : [],
        ),
      ),
    ],
    warnings,
  };
};

export const testCommand: Handler = async ({ operands: [path = "", given] }) => {
  const { adapter, file } = await importAdapter(resolve(path), loadKit);
  const sample = resolve(given ?? join(dirname(file), "sample"));
  if (!existsSync(join(sample, "home"))) {
    throw new Error(
      `There is no sample at ${sample}. Copy what the harness wrote into ${join(sample, "home")}, or name another sample.`,
    );
  }
  const checks = await checkAdapter(adapter, sample);
  const failed = checks.filter(({ problems }) => problems.length > 0).length;
  const untested = checks.filter(({ notTested }) => notTested !== undefined).length;
  return {
    json: { harness: adapter.harness, passed: failed === 0, checks },
    text: () => [
      ...checks.flatMap(({ name, problems, notTested }) => [
        notTested === undefined
          ? `${problems.length === 0 ? "pass" : "FAIL"}  ${name}`
          : `not tested  ${name}: ${printable(notTested)}`,
        ...problems.map((problem) => `      ${printable(problem)}`),
      ]),
      "",
      `${checks.length - failed - untested} passed, ${failed} failed${untested > 0 ? `, ${untested} not tested` : ""}`,
    ],
    failed: failed > 0,
  };
};
