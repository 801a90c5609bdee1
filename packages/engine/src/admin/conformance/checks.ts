// What every adapter must do. Each check gives what it found wrong.

import { readFileSync, statSync, writeFileSync } from "node:fs";
import { groupBy } from "../../base/collections.ts";
import { type JsonObject, parseObject } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { Session } from "../../domain/session/session.ts";
import type { Abilities, Source } from "../../harness/kit/contract.ts";
import { fileSource } from "../../harness/kit/files.ts";
import type { HookCall } from "../../harness/kit/host.ts";
import type { Observation } from "../../harness/observation.ts";
import { flawOf } from "../../harness/validate.ts";
import { movesOf } from "../../live/brake-state/attempt.ts";
import {
  type Gap,
  isJsonl,
  noGate,
  noHistory,
  noJsonl,
  noRequest,
  noSharedHooks,
  noSharedStream,
  noWork,
} from "./gaps.ts";
import { filesUnder } from "./sample.ts";
import { SampleReader } from "./sample-reader.ts";
import { flawsWithPartsMissing, misreadRequests } from "./stream-checks.ts";
import type { ConformanceSubject } from "./subject.ts";
import { misplacedWork } from "./work-checks.ts";

type Check = (subject: ConformanceSubject) => Promise<string[]>;

/** A file up to this size is cut at every byte, and a larger one at about this many places. */
const CUTS_PER_SOURCE = 600;
/** The cuts of all sources together make the adapter read about this many bytes. */
const CUTTING_BUDGET = 150e6;

const newReader = ({ adapter, host }: ConformanceSubject): SampleReader => new SampleReader(adapter, host);
const sourcesOf = ({ adapter, host }: ConformanceSubject): readonly Source[] => adapter.findHistory(host).sources;

/** Each merged fact as text. A session may be described any number of times, and a title is its last one. */
function summaryOf(reader: SampleReader, ignored: readonly string[] = []): string[] {
  const plain = (key: string, value: unknown): unknown => (ignored.includes(key) ? undefined : value);
  return reader.sessions().flatMap(({ id, facts }) =>
    [...groupBy(facts, ({ agent }) => agent ?? "")]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([, own]) => own.filter(({ type }) => type !== "session-seen" && type !== "session-titled"))
      .map((fact) => `${id} ${JSON.stringify(Object.fromEntries(Object.entries(fact).sort()), plain)}`),
  );
}

function difference(expected: readonly string[], found: readonly string[]): string | undefined {
  for (let at = 0; at < Math.max(expected.length, found.length); at++)
    if (expected[at] !== found[at])
      return `expected ${expected[at] ?? "no more facts"}, found ${found[at] ?? "no more facts"}`;
  return undefined;
}

const when = (problem: string | undefined, context: string): string[] => (problem ? [`${context}: ${problem}`] : []);

/** Runs a body while a file has other bytes, and puts it back. */
async function whileChanged<Result>(path: string, changed: Uint8Array, body: () => Promise<Result>): Promise<Result> {
  const original = readFileSync(path);
  writeFileSync(path, changed);
  try {
    return await body();
  } finally {
    writeFileSync(path, original);
  }
}

/** A source as the adapter lists it now, since it may stamp a source in its own way. */
const listedNow = (subject: ConformanceSubject, { path }: Source): Source =>
  sourcesOf(subject).find((source) => source.path === path) ?? fileSource(path);

const readEverything = async (subject: ConformanceSubject): Promise<SampleReader> =>
  (await newReader(subject).readAll()).readHooks(subject.hooks).readStream(subject.stream);

const writesNothing: Check = async (subject) => {
  const listing = () => filesUnder(subject.host.home).map((path) => `${path} ${statSync(path).mtimeMs}`);
  const before = listing();
  await readEverything(subject);
  const after = listing();
  const changed = [
    ...after.filter((file) => !before.includes(file)),
    ...before.filter((file) => !after.includes(file)),
  ];
  return changed.map((file) => `${file} changed`);
};

const validEvents: Check = async (subject) => {
  const reader = await readEverything(subject);
  const { problems, places } = subject.adapter.findHistory(subject.host);
  return [
    ...(reader.reported().length === 0
      ? [`no history was found in the sample; it looked in ${places.join(", ")}`]
      : []),
    ...problems.map(({ path, reason }) => `${path}: ${reason}`),
    ...reader.losses
      .filter(({ reason }) => reason === "failed")
      .map(({ firstLine, detail }) => `line ${firstLine}: ${detail}`),
    ...reader.reported().flatMap(([session, fact]) => flawOf(session, fact) ?? []),
  ];
};

const stableKeys: Check = async (subject) => {
  const first = await newReader(subject).readAll();
  const second = await newReader(subject).readAll();
  const differing = difference(summaryOf(first), summaryOf(second));
  // A copy keeps its time with its key. Two facts at different times that share a key would count as one.
  const counted = first.reported().filter(([, { type }]) => type === "turn-started");
  const clashes = [...groupBy(counted, ([, { key }]) => key)].filter(
    ([, all]) => new Set(all.map(([, { at }]) => at)).size > 1,
  );
  return [
    ...when(differing, "a second reading differs"),
    ...clashes.map(([key]) => `different turns have the key "${key}"`),
  ];
};

const readingTwice: Check = async (subject) => {
  const reader = await newReader(subject).readAll();
  const once = summaryOf(reader);
  return when(difference(once, summaryOf(await reader.readAll())), "going on from the end changed the facts");
};

/** Grows a file from nothing, as the harness would, and reads it at every size on the way. */
function readAsItGrows(
  subject: ConformanceSubject,
  source: Source,
  chunks: number,
  reader: SampleReader,
): Promise<SampleReader> {
  const whole = readFileSync(source.path);
  return whileChanged(source.path, whole, async () => {
    for (let chunk = 0; chunk <= chunks; chunk++) {
      writeFileSync(source.path, whole.subarray(0, Math.floor((whole.length * chunk) / chunks)));
      await reader.read(listedNow(subject, source));
    }
    return reader;
  });
}

const anyChunking: Check = async (subject) => {
  const problems: string[] = [];
  for (const source of sourcesOf(subject).filter(isJsonl)) {
    const expected = summaryOf(await newReader(subject).read(source));
    for (const chunks of [3, 97]) {
      const found = summaryOf(await readAsItGrows(subject, source, chunks, newReader(subject)));
      problems.push(...when(difference(expected, found), `${source.path} in ${chunks} chunks`));
    }
  }
  return problems;
};

/** A cut file may be refused if it is not JSONL. Either way, the facts must be whole once the file is. */
const truncation: Check = async (subject) => {
  const sources = sourcesOf(subject);
  const problems: string[] = [];
  for (const source of sources) {
    const whole = readFileSync(source.path);
    const expected = summaryOf(await newReader(subject).read(source));
    const cuts = Math.max(8, Math.min(CUTS_PER_SOURCE, CUTTING_BUDGET / sources.length / (whole.length + 250_000)));
    for (let cut = 0; cut < whole.length && problems.length === 0; cut += Math.ceil(whole.length / cuts)) {
      const reader = newReader(subject);
      const refusal = await whileChanged(source.path, whole.subarray(0, cut), () =>
        reader.read(listedNow(subject, source)).then(() => undefined, String),
      );
      await reader.read(listedNow(subject, source));
      const problem = (isJsonl(source) && refusal) || difference(expected, summaryOf(reader));
      problems.push(...when(problem, `${source.path} cut at byte ${cut}`));
    }
  }
  return problems;
};

const STRANGE: readonly JsonObject[] = [{}, { type: "from-a-later-version", payload: { type: "new" }, data: [null] }];

const withPartsMissing = (hooks: readonly HookCall[]): HookCall[] => [
  ...STRANGE.map((payload) => ({ payload, event: undefined, at: 1 })),
  ...hooks.map((call) => ({
    ...call,
    payload: Object.fromEntries(
      Object.entries(call.payload).map(([key, value]) => [key, typeof value === "string" ? value : null]),
    ),
  })),
];

const unknownRecords: Check = async (subject) => {
  const problems: string[] = [];
  for (const source of sourcesOf(subject).filter(isJsonl)) {
    const before = await newReader(subject).read(source);
    const [first = "", ...rest] = readFileSync(source.path, "utf8").split("\n");
    if (!parseObject(first)) continue;
    const changed = Buffer.from(
      [first, ...STRANGE.map((record) => JSON.stringify(record)), '{"cut', ...rest].join("\n"),
    );
    const after = await whileChanged(source.path, changed, () => newReader(subject).read(listedNow(subject, source)));
    // Keys may be made from positions, which the new lines have moved.
    const moved = ["line", "key", "call"];
    const lost = (reader: SampleReader): number =>
      reader.losses.reduce((sum, { reason, count }) => sum + (reason === "failed" ? 0 : count), 0);
    const uncounted =
      lost(after) - lost(before) === STRANGE.length + 1 ? undefined : "they were not each counted with `report.lose`";
    const problem = difference(summaryOf(before, moved), summaryOf(after, moved)) ?? uncounted;
    problems.push(...when(problem, `${source.path} with unknown records`));
  }
  const facts = newReader(subject).readHooks(withPartsMissing(subject.hooks)).reported();
  return [
    ...problems,
    ...facts.flatMap(([session, fact]) => when(flawOf(session, fact), "from a hook payload with parts missing")),
    ...flawsWithPartsMissing(subject.adapter.dialect, subject.stream),
  ];
};

const EXCERPTS = new Set(["title", "args", "error"]);
const PATH = /^(?:[a-z]:)?[\\/][^\n]*$/i;

function textsIn(value: unknown, field = ""): [string, string][] {
  if (typeof value === "string") return [[field, value]];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    Array.isArray(value) ? textsIn(inner, field) : [["", key], ...textsIn(inner, key)],
  );
}

const noConversation: Check = async (subject) => {
  const reader = await readEverything(subject);
  // Text that a position holds in mid-turn may be gone by the end, so the positions on the way count too.
  for (const source of sourcesOf(subject).filter(isJsonl)) await readAsItGrows(subject, source, 31, reader);
  return textsIn([reader.reported(), reader.positions]).flatMap(([field, text]) => {
    if (EXCERPTS.has(field))
      return excerpt(text) === text ? [] : [`"${field}" did not go through \`excerpt\`: ${excerpt(text)}`];
    const isProse = text.trim().split(/\s+/).length >= 4 && !PATH.test(text) && field !== "path";
    return isProse ? [`"${field}" holds prose: ${excerpt(text)}`] : [];
  });
};

const SHOWN: Readonly<Record<keyof Abilities, (fact: Observation) => boolean>> = {
  step: ({ type }) => type === "command-invoked",
  subagent: ({ type }) => type === "subagent-launched" || type === "subagent-started",
  cost: ({ type }) => type === "request-made",
  time: ({ type, at }) => type === "turn-ended" && at !== null,
};

const trueAbilities: Check = async (subject) => {
  const { abilities, readHook } = subject.adapter;
  if ((abilities.hook === undefined) !== (readHook === undefined))
    return ["`abilities.hook` and `readHook` go together"];
  if (subject.stream.length > 0 && abilities.acp === undefined)
    return ["the sample has an ACP stream, and `abilities.acp` does not say what it shows"];
  // A sample cannot speak for a channel that it lacks.
  const readers = [
    ["transcript", await newReader(subject).readAll()],
    ["acp", subject.stream.length > 0 && newReader(subject).readStream(subject.stream)],
    ["hook", subject.hooks.length > 0 && newReader(subject).readHooks(subject.hooks)],
  ] as const;
  return readers.flatMap(([channel, reader]) => {
    if (!reader) return [];
    const seen = reader.sessions().flatMap(({ facts }) => facts);
    return Object.entries(SHOWN).flatMap(([facet, shows]) => {
      const declared = abilities[channel]?.[facet as keyof Abilities];
      const isShown = seen.some(shows);
      if (typeof declared !== "boolean" || declared === isShown) return [];
      return `${channel}.${facet} is declared ${declared}, and the sample ${isShown ? "shows" : "does not show"} it`;
    });
  });
};

/** The counts that another channel of the same sessions must not add to. */
function tallyOf({ adapter }: ConformanceSubject, sessions: readonly Session[]): string[] {
  const counted = ["turn-started", "command-invoked", "subagent-launched"];
  if (adapter.abilities.transcript.cost) counted.push("request-made");
  const own = sessions
    .flatMap(({ facts }) => facts)
    .filter(({ agent, type }) => agent === undefined || type === "request-made");
  return [
    `${sessions.length} sessions`,
    ...counted.map((type) => `${own.filter((fact) => fact.type === type).length} ${type}`),
  ];
}

const hooksCountOnce: Check = async (subject) => {
  const reader = await newReader(subject).readAll();
  const alone = tallyOf(subject, reader.sessions());
  const both = tallyOf(subject, reader.readHooks(subject.hooks).sessions());
  return when(difference(alone, both), "with the hooks of the same sessions");
};

/** A stream may be of a session that left no history. */
const streamCountsOnce: Check = async (subject) => {
  const reader = await newReader(subject).readAll();
  const alone = tallyOf(subject, reader.sessions());
  const stored = reader
    .readStream(subject.stream)
    .sessions()
    .filter(({ channels }) => channels.includes("transcript"));
  return when(difference(alone, tallyOf(subject, stored)), "with the stream of the same session");
};

const MARK = "the reason for refusing";

/** No gate may hide a door that the hooks later report, or a brake would learn of the return only after it. */
const gatesFirst: Check = async (subject) => {
  const { adapter, host, hooks } = subject;
  if (!adapter.braking) return [];
  const problems = hooks.some(({ payload }) => adapter.borrowerOf?.(payload) !== undefined)
    ? ["`borrowerOf` gives one of the harness's own payloads to another"]
    : [];
  const announced = new Set<string>();
  for (const call of hooks) {
    const gate = adapter.braking.gateOf(call, host);
    const facts = newReader(subject).readHooks([call]).reported();
    if (gate) {
      const answers = [gate.refusal(MARK, false), gate.refusal(MARK, true)];
      if (answers.some((answer) => !JSON.stringify(answer).includes(MARK))) problems.push("a refusal lacks its reason");
      if (facts.some(([session]) => session !== gate.session))
        problems.push("a gate names another session than its facts");
      problems.push(...(gate.effects ?? []).flatMap((effect) => when(flawOf(gate.session, effect), "a gate's effect")));
    }
    for (const fact of movesOf([...(gate?.effects ?? []), ...facts.map(([, one]) => one)])) {
      if (fact.type !== "command-invoked") continue;
      if (gate) announced.add(`${fact.by} ${fact.name}`);
      else if (!announced.has(`${fact.by} ${fact.name}`))
        problems.push(`no gate came before the command "${fact.name}"`);
    }
  }
  // `gateOf` must not throw for a payload with parts missing.
  for (const call of withPartsMissing(hooks)) adapter.braking.gateOf(call, host);
  return problems;
};

const workInPlace: Check = async (subject) => [
  ...misplacedWork((await newReader(subject).readAll()).reported(), true),
  ...misplacedWork(newReader(subject).readStream(subject.stream).reported(), true),
  ...misplacedWork(newReader(subject).readHooks(subject.hooks).reported(), false),
];

const judgeableRequests: Check = async ({ adapter, stream }) => misreadRequests(adapter.dialect, stream);

/** Each check, with what may leave it nothing to look at. */
export const CHECKS: Readonly<Record<string, readonly [Check, Gap?]>> = {
  "writes nothing": [writesNothing, noHistory],
  "valid events": [validEvents],
  "stable keys": [stableKeys, noHistory],
  "reading twice": [readingTwice, noHistory],
  "any chunking": [anyChunking, noJsonl],
  "truncation at any byte": [truncation, noHistory],
  "unknown records": [unknownRecords, noJsonl],
  "no conversation text kept": [noConversation, noHistory],
  "facts of the work in place": [workInPlace, noWork],
  "declared abilities true": [trueAbilities, noHistory],
  "hooks and history count once": [hooksCountOnce, noSharedHooks],
  "gates come before doors": [gatesFirst, noGate],
  "stream and history count once": [streamCountsOnce, noSharedStream],
  "requests can be judged": [judgeableRequests, noRequest],
};
