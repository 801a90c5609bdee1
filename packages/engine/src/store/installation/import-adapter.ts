// Loads an adapter that someone else wrote. What it reports is checked, since the journal would keep a mistake for good.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { reasonOf } from "../../base/errors.ts";
import { asObject } from "../../base/json.ts";
import type { Adapter, Piece } from "../../harness/kit/contract.ts";

const ENTRY_FILES = ["adapter.mjs", "adapter.js", "index.mjs", "index.js"];

function flawInShape(value: unknown): string | undefined {
  const adapter = Object(value) as Partial<Record<keyof Adapter, unknown>>;
  if (typeof adapter.harness !== "string" || !/^[a-z][a-z\d-]{0,39}$/.test(adapter.harness)) {
    return "its default export must be an adapter, whose `harness` is an id in lower-case letters, digits and hyphens";
  }
  if (typeof adapter.label !== "string") return "`label` must be a text";
  if (!Number.isSafeInteger(adapter.version)) return "`version` must be a whole number";
  const transcript = asObject(asObject(adapter.abilities)?.transcript);
  const undeclared = ["step", "subagent", "cost", "time"].find(
    (facet) => !["boolean", "string"].includes(typeof transcript?.[facet]),
  );
  if (undeclared) return `\`abilities.transcript.${undeclared}\` must be true, false or a text`;
  const missing = (["findHistory", "read", "findDefinitions"] as const).find(
    (method) => typeof adapter[method] !== "function",
  );
  return missing && `\`${missing}\` must be a function`;
}

/** The module's default export is an adapter, or a function that makes one from the kit. */
export async function importAdapter(
  path: string,
  loadKit: () => Promise<object>,
): Promise<{ adapter: Adapter; file: string }> {
  try {
    const file = statSync(path).isDirectory() ? ENTRY_FILES.map((name) => join(path, name)).find(existsSync) : path;
    if (file === undefined) throw new Error(`the folder has none of ${ENTRY_FILES.join(", ")}`);
    const { default: exported } = (await import(pathToFileURL(file).href)) as { default: unknown };
    const adapter: unknown = typeof exported === "function" ? await exported(await loadKit()) : exported;
    const flaw = flawInShape(adapter);
    if (flaw) throw new Error(flaw);
    return { adapter: adapter as Adapter, file };
  } catch (error) {
    throw new Error(`Cannot load the adapter ${path}: ${reasonOf(error).split("\n")[0]}.`, { cause: error });
  }
}

export async function withValidation(adapter: Adapter): Promise<Adapter> {
  const { flawOf } = await import("../../harness/validate.ts");
  const check = (session: unknown, observation: unknown): void => {
    const flaw = flawOf(session, observation);
    if (flaw) throw new Error(`the adapter "${adapter.harness}" reported something invalid (${flaw})`);
  };
  const { harness, label, version, abilities, readHook, braking, setup } = adapter;
  return {
    harness,
    label,
    version,
    abilities,
    setup,
    running: adapter.running,
    dialect: adapter.dialect,
    findHistory(host) {
      const { places = [], sources, problems = [] } = adapter.findHistory(host);
      const isSource = sources.every(
        ({ path, stamp, bytes }) =>
          typeof path === "string" && typeof stamp === "string" && Number.isSafeInteger(bytes),
      );
      if (!isSource) throw new Error("each source needs a `path`, a `stamp` and a whole number of `bytes`");
      return { places, sources: sources.map(({ path, stamp, bytes }) => ({ path, stamp, bytes })), problems };
    },
    findTranscript: (path) => adapter.findTranscript?.(path) ?? [],
    findDefinitions: (host, project) => adapter.findDefinitions(host, project),
    async *read(source, position, host): AsyncIterable<Piece> {
      for await (const piece of adapter.read(source, position, host)) {
        for (const [session, observations] of piece.observations)
          for (const observation of observations) check(session, observation);
        yield { ...piece, losses: [...piece.losses], position: piece.position ?? null };
      }
    },
    waking: adapter.waking,
    borrowerOf: (payload) => adapter.borrowerOf?.(payload),
    braking: braking && {
      capShortfall: braking.capShortfall,
      warning: braking.warning?.bind(braking),
      gateOf(call, host) {
        const gate = braking.gateOf(call, host);
        if (gate) for (const effect of gate.effects ?? []) check(gate.session, effect);
        return gate;
      },
    },
    readHook:
      readHook &&
      ((call, report, host) => {
        const observe: typeof report.observe = (session, observation) => {
          check(session, observation);
          report.observe(session, observation);
        };
        adapter.readHook?.(call, { observe }, host);
      }),
  };
}
