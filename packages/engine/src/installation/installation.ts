import { join, resolve } from "node:path";
import { Context } from "effect";
import type { Adapter, Host } from "../adapter/contract.ts";

export interface Progress {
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
    /** A module that calls `serveReadings` with the same adapters. Without one, all reading is on this thread. */
    readonly readerModule?: URL | undefined;
    /** Changes with the program's code, on which every snapshot depends. */
    readonly build: string;
    readonly onProgress?: ((progress: Progress) => void) | undefined;
  }
>()("escouade/Installation") {}

export function dataFolderOf({ env, home }: Host): string {
  return env.ESCOUADE_HOME ? resolve(env.ESCOUADE_HOME) : join(home, ".escouade");
}
