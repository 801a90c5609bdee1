import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { runnableIn } from "../../domain/agent/harnesses.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import type { Caller } from "./caller.ts";
import { refuse } from "./delegation-error.ts";

/** Where a caller's missions find their archetypes, the harnesses that they may name, and the one by default. */
export const settingOf = Effect.fnUntraced(function* ({ folder, parent }: Caller) {
  const { dataFolder, adapters } = yield* Installation;
  const harness = agentSettingsOf(yield* loadConfig).harness ?? parent?.harness ?? undefined;
  const { checkout } = locate(folder, null, yield* locateContext);
  return { dataFolder, checkout, folder, harness, runnable: runnableIn(adapters) };
});

/** Turns what a reader of missions throws into a refusal. The error already has the place and the fix. */
export const checked = <Result>(read: () => Result) =>
  Effect.try({ try: read, catch: (error) => refuse(reasonOf(error)) });
