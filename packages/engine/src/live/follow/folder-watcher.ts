// Watches folders and not their files, since on some systems each watched file takes a descriptor.
import { join } from "node:path";
import { Effect } from "effect";
import { statOf } from "../../base/files/paths.ts";

/** A watch takes a moment to begin, and what changes until then raises no event. */
const ARMING_MS = 500;

/** A folder that git has removed and made again needs a new watch. */
function identityOf(folder: string): string {
  const stats = statOf(folder);
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

/** Returns a function that sets which folders are watched. */
export const folderWatcher = Effect.fnUntraced(function* (onChange: (path: string) => void) {
  const { FSWatcher } = yield* Effect.promise(() => import("chokidar"));
  const watches = new Map<string, { readonly identity: string; close(): Promise<void> }>();
  yield* Effect.addFinalizer(() =>
    Effect.promise(() => Promise.all(Array.from(watches.values(), ({ close }) => close()))),
  );
  let mayHaveMoved = false;

  const open = (folder: string): void => {
    const watcher = new FSWatcher({ depth: 0, ignoreInitial: true, ignored: (path) => join(path) !== folder });
    // Only raw events report files that are not watched themselves.
    watcher.on("raw", (_, name) => {
      mayHaveMoved = true;
      onChange(join(folder, name ?? ""));
    });
    // Where the system has no watches left, polling still finds the changes.
    watcher.on("error", () => {});
    watches.set(folder, { identity: identityOf(folder), close: () => watcher.close() });
    watcher.add(folder);
  };

  return (folders: readonly string[]): void => {
    const wanted = new Set(folders);
    for (const [folder, { identity, close }] of watches) {
      if (wanted.has(folder) && !(mayHaveMoved && identity !== identityOf(folder))) continue;
      watches.delete(folder);
      void close();
    }
    mayHaveMoved = false;
    const added = [...wanted].filter((folder) => !watches.has(folder));
    added.forEach(open);
    if (added.length > 0) setTimeout(() => added.forEach(onChange), ARMING_MS).unref();
  };
});
