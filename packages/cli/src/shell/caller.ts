import type { Host } from "@escouade/engine/adapter";
import { type Caller, callerIn, type Installation, onDisk } from "@escouade/engine/runtime";
import { Effect, type Layer } from "effect";
import type { Input } from "./arguments/command.ts";
import { projectFolder, runEngine } from "./engine.ts";

export type Action<Result> = Effect.Effect<Result, Error, Installation | Layer.Success<typeof onDisk>>;

/** Runs something for whoever typed the command: a person, or an agent in its shell. */
export const asCaller = <Result>(
  input: Input,
  action: (caller: Caller) => Action<Result>,
  { folder, host }: { readonly folder: string; readonly host?: Host } = { folder: projectFolder(input) },
): Promise<Result> => runEngine(Effect.flatMap(callerIn(folder), action).pipe(Effect.provide(onDisk)), host);
