// Folds everything again with no snapshot, and compares each result with the snapshot of the same inputs.
import { existsSync } from "node:fs";
import { Effect } from "effect";
import { ALWAYS } from "../../domain/stay/window.ts";
import { answer } from "../../history/replay/answer.ts";
import { cachedPostmortemOf } from "../../history/replay/cached-postmortem.ts";
import { EVERYWHERE, openSessionIndex, scopeAround } from "../../history/sessions/session-index.ts";
import { snapshotsIn } from "../../store/installation/stores.ts";
import { Installation } from "../../store/installation.ts";
import { IN_MEMORY } from "../../store/journal/database.ts";
import { SnapshotStore, Snapshots } from "../../store/journal/snapshots.ts";
import type { Checked } from "./check.ts";

/** Asks the usual questions, which fold every squad and plan too. Gives how many were asked. */
const rebuild = Effect.gen(function* () {
  const { home } = (yield* Installation).host;
  const { folders } = yield* openSessionIndex(home, "everything");
  const asked = [
    ...(["everything", "public"] as const).map((audience) => ({ folder: home, all: true, audience })),
    ...[...new Set(folders.flatMap(({ project }) => project ?? []))].map((folder) => ({
      folder,
      all: false,
      audience: "person" as const,
    })),
  ];
  for (const one of asked) {
    const index = yield* openSessionIndex(one.folder, one.audience);
    const scope = one.all ? EVERYWHERE : scopeAround(index.here);
    const request = { ...one, window: ALWAYS };
    yield* cachedPostmortemOf(index, scope, request);
    yield* answer(index, scope, request);
  }
  return asked.length;
});

export const projections = Effect.fnUntraced(function* (scratch: string) {
  const { dataFolder, build } = yield* Installation;
  const store = (path: string) =>
    Effect.acquireRelease(
      Effect.sync(() => new SnapshotStore(path, build)),
      (one) => Effect.sync(() => one.close()),
    );
  const path = snapshotsIn(dataFolder);
  const kept = yield* store(existsSync(path) ? path : IN_MEMORY);
  const fresh = yield* store(scratch);
  const wrong = new Set<string>();
  const putText = (name: string, dependsOn: string, text: string): void => {
    if ((kept.getText(name, dependsOn) ?? text) !== text) wrong.add(name);
    fresh.putText(name, dependsOn, text);
  };
  const checked = yield* Effect.provideService(rebuild, Snapshots, {
    get: (name, dependsOn) => fresh.get(name, dependsOn),
    getText: (name, dependsOn) => fresh.getText(name, dependsOn),
    put: (name, dependsOn, value) => putText(name, dependsOn, JSON.stringify(value)),
    putText,
  });
  // Other snapshots may derive from a wrong one, so all of them go.
  if (wrong.size > 0) kept.erase();
  const flaws = Array.from(wrong, (name) => ({
    message: `The snapshot "${name}" differs from what the journal gives.`,
    fix: "The snapshots were dropped, so nothing more is needed.",
  }));
  return { checked, flaws } satisfies Checked;
}, Effect.scoped);
