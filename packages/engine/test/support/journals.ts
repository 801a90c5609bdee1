// A home's journal as a whole, in this process.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadExporter, loadImporter, loadVerifier, onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { vi } from "vitest";
import { scratch } from "../../../../test/support/scratch.ts";
import { Database } from "../../src/store/journal/database.ts";
import { Journal } from "../../src/store/journal/journal.ts";
import { Home } from "./home.ts";

// What the bundler would supply.
vi.mock("../../../cli/src/shell/build.ts", () => ({
  BUILD: "test",
  bundled: (path) => new URL(path, new URL("../../../../dist/lib/", import.meta.url)),
}));

/** With two projects, two harnesses, a squad and a plan. */
export async function demoHome() {
  const home = new Home({});
  home.project = await (await import("../../../cli/src/demo/history.ts")).layOutHistory(home.path, Date.now());
  return home;
}

/** The same home with another data folder, which is not there yet. */
export const elsewhere = (home) => Object.assign(Object.create(home), { data: join(scratch(), "data") });

export async function exported(home, request = {}) {
  const { asJsonl, exportJournal } = await loadExporter();
  const file = join(scratch(), "journal.jsonl");
  const write = async (...parts) => writeFileSync(file, [...asJsonl(...parts)].join(""));
  return { file, ...(await home.run(exportJournal(request, write))) };
}

export const imported = async (home, file) =>
  home.run(Effect.provide((await loadImporter()).importJournal(file), onDisk));

export const verified = async (home) => home.run((await loadVerifier()).verify);

export function sql(home, query, file = "journal.db") {
  const database = new Database(join(home.data, file));
  try {
    return database.all(query);
  } finally {
    database.close();
  }
}

export const record = (home, ...streams) =>
  home.run(
    Effect.gen(function* () {
      for (const [stream, ...events] of streams) yield* (yield* Journal).decide(stream, () => events);
    }).pipe(Effect.provide(onDisk)),
  );

export const AGENT = "agent_20260101T000000_abcdef_1";
export const DELEGATION = "delegation 20260101T000000_abcdef";

/** The streams of an agent that is waiting to be launched. */
export function delegation(project) {
  const limits = { usd: null, ms: 1000, silenceMs: 1000 };
  const spec = { id: AGENT, role: null, harness: "claude", model: null, summary: "the task", after: [], owns: [] };
  const agents = [{ ...spec, shell: true, limits, resumes: false }];
  const opening = {
    type: "delegation-opened",
    at: 1,
    id: AGENT,
    parent: null,
    wake: "wait",
    project,
    checkout: project,
  };
  return [
    [`task ${AGENT}`, { type: "text-kept", text: "the task" }],
    [DELEGATION, { ...opening, agents }],
  ];
}
