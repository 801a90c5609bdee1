import { statSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Adapter, Host } from "@escouade/engine/adapter";
import { dataFolderOf, Installation, withOutsideAdapters } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { adapters } from "./adapters.ts";
import type { Input } from "./arguments/command.ts";
import { UsageError } from "./arguments/usage-error.ts";
import { BUILD, bundled } from "./build.ts";
import { thisHost } from "./host.ts";
import { progressLine } from "./terminal/progress.ts";

export const loadKit = (): Promise<object> => import("@escouade/engine/adapter");

export const builtIn = (host: Host = thisHost()): Installation["Service"] => ({
  host,
  dataFolder: dataFolderOf(host),
  adapters,
  loadKit,
  readerModule: bundled("reader-thread.cjs"),
  supervisorModule: fileURLToPath(bundled("supervisor.cjs")),
  build: BUILD,
});

/** The built-in adapters, and those that the user's settings add. */
export const installation = (host?: Host): Promise<Installation["Service"]> =>
  Effect.runPromise(Effect.provideService(withOutsideAdapters, Installation, builtIn(host)));

export const allAdapters = async (): Promise<readonly Adapter[]> => (await installation()).adapters;

export async function runEngine<Result>(
  program: Effect.Effect<Result, Error, Installation>,
  host?: Host,
): Promise<Result> {
  const progress = progressLine(process.stderr);
  try {
    return await Effect.runPromise(
      Effect.provideService(program, Installation, { ...(await installation(host)), onProgress: progress.show }),
    );
  } finally {
    progress.clear();
  }
}

/** The folder need not exist, since history outlives its project. */
export function projectFolder(input: Input): string {
  const given = input.value("project");
  if (given !== undefined && statSync(given, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`--project takes a folder, and ${given} is a file.`);
  }
  try {
    return resolve(given ?? ".");
  } catch {
    throw new UsageError(
      "The current folder no longer exists. Go to another, or name the project's full path with --project.",
    );
  }
}
