// The patterns that hold in a folder.
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { runnableIn } from "../../domain/agent/harnesses.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import { refuse } from "./delegation-error.ts";
import { MAX_TASK_BYTES } from "./roster.ts";

type Inputs = Record<string, string | string[]>;

/** Loaded on demand, since it brings a YAML parser that a lone agent does not need. */
const loaded = Effect.promise(() => import("../../project-files/pattern/patterns.ts"));

const placesAround = Effect.fnUntraced(function* (folder: string) {
  return [(yield* Installation).dataFolder, locate(folder, null, yield* locateContext).checkout] as const;
});

export const patternsAround = Effect.fnUntraced(function* (folder: string) {
  const { patterns, problems } = (yield* loaded).listPatterns(...(yield* placesAround(folder)));
  return { patterns, warnings: problems.map(problemWarning) };
});

export const patternMembers = Effect.fnUntraced(function* (folder: string, name: string, inputs: Inputs) {
  const { membersOfPattern } = yield* loaded;
  const places = yield* placesAround(folder);
  const runnable = runnableIn((yield* Installation).adapters);
  return yield* Effect.try({
    try: () => membersOfPattern(...places, name, inputs, runnable),
    catch: (error) => refuse(reasonOf(error)),
  });
});

export const membersOfFile = Effect.fnUntraced(function* (path: string, inputs: Inputs, given?: string) {
  const { membersIn } = yield* loaded;
  const runnable = runnableIn((yield* Installation).adapters);
  const text = yield* Effect.try({
    try: () => given ?? readText(path, MAX_TASK_BYTES),
    catch: (error) => refuse(`Cannot read ${path}: ${reasonOf(error)}.`),
  });
  return yield* Effect.try({
    try: () => membersIn(text, path, inputs, runnable),
    catch: (error) => refuse(reasonOf(error)),
  });
});

export type PatternListing = Effect.Success<ReturnType<typeof patternsAround>>["patterns"][number];
