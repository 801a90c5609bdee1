// Works out every change before any is made, so that one file that cannot be changed leaves all as they were.

import { constants } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Data, Effect } from "effect";
import { reasonOf, reasonWithPath } from "../../base/errors.ts";
import { canAccess } from "../../base/files/paths.ts";
import { checkWritable, targetOf } from "../../base/files/user-file.ts";
import type { Addition } from "../../harness/kit/setup.ts";
import { withSettingsLock } from "../config/settings-lock.ts";
import { Installation } from "../installation.ts";
import { SKILLS } from "../shipped.ts";
import { applyChanges, type FileChange, planInstall, planLauncher, planUninstall } from "./change.ts";
import { removeOldDrafts } from "./drafts.ts";
import type { SetupAdapter } from "./harnesses.ts";
import { launcherIn, launcherScripts, type Program } from "./launcher.ts";
import type { ToolChoice } from "./server-tools.ts";
import { skillChanges } from "./skill.ts";

class SetupError extends Data.TaggedError("SetupError")<{ readonly message: string }> {}

export interface SetupRequest {
  readonly direction: "install" | "uninstall";
  readonly adapters: readonly SetupAdapter[];
  readonly program: Program;
  /** The MCP tools to ask for. By default an entry keeps its choice, and a new entry has them all. */
  readonly tools?: ToolChoice | undefined;
}

export interface SetupPlan {
  readonly launcher: readonly FileChange[];
  readonly harnesses: readonly { readonly adapter: SetupAdapter; readonly changes: readonly FileChange[] }[];
}

export const changesIn = ({ launcher, harnesses }: SetupPlan): FileChange[] => [
  ...launcher,
  ...harnesses.flatMap(({ changes }) => changes),
];

export const planSetup = Effect.fnUntraced(function* ({ direction, adapters, program, tools }: SetupRequest) {
  const { host, dataFolder, adapters: known } = yield* Installation;
  const refusals: string[] = [];
  const byTarget = new Map<string, FileChange>();
  const attempt = <File extends Pick<Addition, "path">>(files: readonly File[], change: (file: File) => FileChange) =>
    files.flatMap((file) => {
      try {
        const planned = change(file);
        if (planned.action === "keep") return [planned];
        checkWritable(file.path);
        const twin = byTarget.get(targetOf(file.path));
        if (twin && !isDeepStrictEqual(twin.bytes, planned.bytes))
          throw new Error(`it is the same file as ${twin.path}, and the two need different changes`);
        byTarget.set(targetOf(file.path), planned);
        return [planned];
      } catch (error) {
        refusals.push(`Cannot change ${file.path}: ${reasonOf(error)}.`);
        return [];
      }
    });
  const launcher = launcherIn(dataFolder, program.platform);
  const installs = direction === "install";
  // The launcher outlives an uninstall, since another profile of a harness may still call it.
  const scripts = installs ? attempt(launcherScripts(dataFolder, program), planLauncher) : [];
  const change = (addition: Addition): FileChange =>
    installs ? planInstall(addition, tools) : planUninstall(addition);
  const harnesses = adapters.map((adapter) => ({
    adapter,
    changes: attempt(adapter.setup.additions(host, launcher), change),
  }));
  const serving = (group: string): SetupAdapter[] =>
    harnesses
      .filter(({ changes }) => installs && changes.every(({ groups }) => groups?.includes(group) ?? true))
      .map(({ adapter }) => adapter);
  const skills = Array.from(SKILLS, ([name, group]) => skillChanges(name, adapters, serving(group), host));
  const plan: SetupPlan = {
    launcher: scripts,
    harnesses: harnesses.map(({ adapter, changes }) => ({
      adapter,
      changes: changes.concat(skills.flatMap((planned) => planned.get(adapter) ?? [])),
    })),
  };
  // Old drafts are removed for every harness, even if nothing else is to be done.
  const files = [...known.flatMap(({ setup }) => setup?.additions(host, launcher) ?? []), ...changesIn(plan)];
  removeOldDrafts(files.map(({ path }) => path));
  if (refusals.length === 0) return plan;
  const others = adapters.length > 1 ? ", or name only the other harnesses" : "";
  const advice = `Nothing was changed. Correct that and run the command again${others}.`;
  return yield* new SetupError({ message: [...refusals, advice].join("\n") });
});

/** Plans afresh under the lock: a harness or another command may have changed the files while the user was reading. */
export const applySetup = Effect.fnUntraced(function* (request: SetupRequest) {
  const apply = Effect.tap(planSetup(request), (plan) =>
    Effect.try({
      try: () => applyChanges(changesIn(plan)),
      catch: (error) => new SetupError({ message: reasonWithPath(error) }),
    }),
  );
  // The lock is in the data folder, which an uninstall must neither need nor bring back.
  const takesTurn = request.direction === "install" || canAccess((yield* Installation).dataFolder, constants.W_OK);
  return yield* takesTurn ? withSettingsLock(apply) : apply;
});
