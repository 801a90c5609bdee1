import type { Host } from "@escouade/engine/adapter";
import { type Caller, callerIn } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Input } from "./arguments/command.ts";
import { projectFolder } from "./engine.ts";
import { runOnDisk, type Services } from "./on-disk.ts";

export type Action<Result> = Effect.Effect<Result, Error, Services>;

/** Runs something for whoever typed the command: a person, or an agent in its shell. */
export const asCaller = <Result>(
  input: Input,
  action: (caller: Caller) => Action<Result>,
  { folder, host }: { readonly folder: string; readonly host?: Host } = { folder: projectFolder(input) },
): Promise<Result> => runOnDisk(Effect.flatMap(callerIn(folder), action), host);
