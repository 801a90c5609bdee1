import { Context } from "effect";
import type { Adapter } from "../harness/kit/contract.ts";
import type { Host } from "../harness/kit/host.ts";

export interface ReadProgress {
  readonly doneBytes: number;
  readonly totalBytes: number;
}

/** What the program around the engine supplies. */
export class Installation extends Context.Service<
  Installation,
  {
    readonly host: Host;
    readonly dataFolder: string;
    readonly adapters: readonly Adapter[];
    /** Loads `escouade/adapter`, for an outside adapter that is a function of it. */
    readonly loadKit: () => Promise<object>;
    /** A module that calls `serveReadings`. Sources that it has no adapter for are read on this thread. */
    readonly readerModule?: URL | undefined;
    /** The path of a script that calls `supervise`. */
    readonly supervisorModule?: string | undefined;
    /** A text that changes with the program's code, on which every snapshot depends. */
    readonly build: string;
    /** What went wrong in loading the outside adapters. */
    readonly warnings?: readonly string[];
    readonly onProgress?: ((progress: ReadProgress) => void) | undefined;
  }
>()("escouade/Installation") {}
