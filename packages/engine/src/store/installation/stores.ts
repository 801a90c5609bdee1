import { join } from "node:path";
import { Effect, Layer } from "effect";
import { Installation } from "../installation.ts";
import { IN_MEMORY } from "../journal/database.ts";
import { Journal, type JournalError } from "../journal/journal.ts";
import { Snapshots } from "../journal/snapshots.ts";

type Stores = Layer.Layer<Journal | Snapshots, JournalError, Installation>;

export const journalIn = (dataFolder: string): string => join(dataFolder, "journal.db");
export const snapshotsIn = (dataFolder: string): string => join(dataFolder, "snapshots.db");

/** The user's journal and its snapshots, in the data folder. */
export const onDisk: Stores = Layer.unwrap(
  Effect.gen(function* () {
    const { dataFolder, build } = yield* Installation;
    return Layer.merge(Journal.layer(journalIn(dataFolder)), Snapshots.layer(snapshotsIn(dataFolder), build));
  }),
);

/** An empty journal and snapshots, which are gone when the command ends. */
export const inMemory: Stores = Layer.merge(Journal.layer(IN_MEMORY), Snapshots.layer(IN_MEMORY, ""));
