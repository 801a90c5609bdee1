import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Effect } from "effect";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { contentOf } from "../../../src/store/journal/append.ts";
import { Database } from "../../../src/store/journal/database.ts";
import { MIGRATIONS, migrate } from "../../../src/store/journal/format.ts";
import { Journal } from "../../../src/store/journal/journal.ts";
import { pack, unpack } from "../../../src/store/journal/packing.ts";

const newPath = () => join(scratch(), "data", "journal.db");
const using = (path, body) =>
  Effect.runPromise(
    Effect.gen(function* () {
      return yield* body(yield* Journal);
    }).pipe(Effect.provide(Journal.layer(path))),
  );
const event = (stay) => ({ type: "run-corrected", stay, joins: null });

describe("streams", () => {
  test("a long one is read whole and in order, or in part", async () => {
    const path = newPath();
    const events = Array.from({ length: 2000 }, (_, n) => event(String(n)));
    await using(path, (journal) => journal.append({ stream: "s", expectedVersion: 0, events }));
    expect(await using(path, (journal) => journal.read("s"))).toEqual(events);
    expect(await using(path, (journal) => journal.read("s", 5, 1500))).toEqual(events.slice(5, 1505));
  });

  test("an append is idempotent, and refused at another version", async () => {
    const path = newPath();
    const first = { stream: "s", expectedVersion: 0, events: [event("a"), event("b")] };
    await using(path, (journal) => journal.append(first));
    await using(path, (journal) => journal.append(first));
    const refusal = await using(path, (journal) =>
      Effect.flip(journal.append({ ...first, expectedVersion: 1, events: [event("c")] })),
    );
    expect(refusal).toMatchObject({ _tag: "VersionConflict", stream: "s" });
    expect(await using(path, (journal) => journal.read("s"))).toEqual(first.events);
  });

  test("a rule is asked again when another writer got there first", async () => {
    const path = newPath();
    const rule = (past) => {
      if (past.length === 0)
        Effect.runSync(
          Effect.flatMap(Effect.service(Journal), (other) => other.decide("s", () => [event("other")])).pipe(
            Effect.provide(Journal.layer(path)),
          ),
        );
      return [event(`after ${past.length}`)];
    };
    expect(await using(path, (journal) => journal.decide("s", rule))).toEqual([event("other"), event("after 1")]);
  });
});

describe("sources", () => {
  const fact = (key) => ({ type: "turn-started", key, at: 1, line: 1, origin: "person" });
  const piece = (expectedVersion, key, rest = {}) => ({
    harness: "h",
    channel: "transcript",
    path: "/a",
    adapterVersion: 1,
    expectedVersion,
    begins: expectedVersion === 0 ? "new" : null,
    end: { stamp: key, bytes: 1 },
    ...contentOf("h", { observations: new Map([["s", [fact(key)]]]), losses: [], position: key }),
    ...rest,
  });
  const stateOf = (path) =>
    using(path, (journal) => Effect.all([journal.progressOf("h", "/a"), journal.readingsOf("h", "s")])).then(
      ([progress, readings]) => [
        progress?.position,
        readings.map(({ observations }) => observations.map(({ key }) => key)),
      ],
    );

  test("a piece that was already appended is refused, with those that follow it", async () => {
    const path = newPath();
    await using(path, (journal) => journal.appendObservations([piece(0, "a")]));
    expect(await using(path, (journal) => journal.appendObservations([piece(0, "a"), piece(1, "b")]))).toHaveLength(2);
    expect(await stateOf(path)).toEqual(["a", [["a"]]]);
  });

  test("observations and their position are committed together or not at all", async () => {
    const path = newPath();
    const broken = piece(1, "b");
    broken.batches[0].story = null;
    await expect(using(path, (journal) => journal.appendObservations([piece(0, "a"), broken]))).rejects.toThrow(
      "Cannot use the journal",
    );
    expect(await stateOf(path)).toEqual([undefined, []]);
  });
});

describe("the file", () => {
  test("is private to its owner", async () => {
    const path = newPath();
    await using(path, () => Effect.void);
    expect([statSync(path).mode & 0o777, statSync(join(path, "..")).mode & 0o777]).toEqual([0o600, 0o700]);
  });

  test("is migrated after a backup, keeps its events, and is then refused by the older program", async () => {
    const path = newPath();
    await using(path, (journal) => journal.decide("s", () => [event("a")]));
    const database = new Database(path);
    migrate(database, [...MIGRATIONS, "ALTER TABLE events ADD COLUMN machine TEXT DEFAULT 'here'"]);
    expect(database.all("SELECT stream, machine FROM events")).toEqual([{ stream: "s", machine: "here" }]);
    database.close();
    expect(await using(`${path}.format-${MIGRATIONS.length}`, (journal) => journal.read("s"))).toEqual([event("a")]);
    await expect(using(path, () => Effect.void)).rejects.toThrow(
      /has format \d+, and this Escouade knows formats up to \d+. Upgrade/,
    );
  });

  test("is left as it was by a migration that fails", async () => {
    const path = newPath();
    await using(path, (journal) => journal.decide("s", () => [event("a")]));
    const database = new Database(path);
    expect(() => migrate(database, [...MIGRATIONS, "DELETE FROM events; NOT SQL"])).toThrow("syntax error");
    database.close();
    expect(await using(path, (journal) => journal.read("s"))).toEqual([event("a")]);
  });

  test("is not written to if it is damaged or another program's", async () => {
    const damaged = put(newPath(), "not a database ".repeat(100));
    await expect(using(damaged, () => Effect.void)).rejects.toThrow("Move it aside");
    expect(readFileSync(damaged, "utf8")).toBe("not a database ".repeat(100));

    const foreign = new Database(newPath());
    foreign.script("CREATE TABLE recipes (name)");
    foreign.close();
    await expect(using(foreign.path, () => Effect.void)).rejects.toThrow("another program's database");
  });
});

test("a batch unpacks to what was packed, with or without its tool calls", () => {
  const name = fc.constantFrom("a", "b", "é");
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const at = fc.oneof(fc.integer({ min: 0, max: 2e12 }), fc.constantFrom(null, 0.5));
  const fact = (type, fields) =>
    fc.record({ type: fc.constant(type), key: name, at, line: fc.nat(), agent: maybe(name), ...fields });
  const rare = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const tokens = fc.record({ input: fc.nat(), output: fc.nat(), cacheRead: fc.nat(), cacheWrite: fc.nat() });
  const observation = fc.oneof(
    fact("request-made", {
      model: fc.option(name),
      tokens,
      longCacheWrite: maybe(fc.nat(2)),
      searches: rare(fc.nat(1)),
      tier: rare(name),
      sums: rare(fc.nat(1)),
      costUsd: rare(fc.nat(1)),
    }),
    fact("tool-called", { tool: name, fingerprint: maybe(name), program: maybe(name) }),
    fact("tool-ended", { outcome: fc.constantFrom("ok", "failed"), error: rare(name) }),
    fact("file-written", { path: name, phase: rare(fc.nat(1)), previousPhase: rare(fc.nat(1)) }),
    fact("turn-ended", { outcome: fc.constant("done") }),
  );
  fc.assert(
    fc.property(fc.array(observation, { maxLength: 40, size: "max" }), (observations) => {
      const { story, tools } = pack(observations);
      expect(unpack(story, tools)).toEqual(observations);
      expect(unpack(story, null)).toEqual(observations.filter(({ type }) => !type.startsWith("tool-")));
    }),
    { numRuns: 300 },
  );
});
