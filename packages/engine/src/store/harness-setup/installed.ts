// How much of its additions a harness has now.

import { reasonOf } from "../../base/errors.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { Addition } from "../../harness/kit/setup.ts";
import { planInstall } from "./change.ts";
import { launcherIn } from "./launcher.ts";

export type AdditionStatus = Pick<Addition, "kind" | "path"> &
  (
    | {
        /** `theirs` is an entry that the user wrote in place of ours. */
        readonly state: "absent" | "outdated" | "current" | "theirs";
        readonly warning: string | undefined;
      }
    | { readonly state: "unusable"; readonly reason: string }
  );

function installedOf(addition: Addition): AdditionStatus {
  const { kind, path } = addition;
  try {
    const { action, before, warning } = planInstall(addition);
    if (before.length > 0) return { kind, path, warning, state: action === "keep" ? "current" : "outdated" };
    return { kind, path, warning, state: action === "keep" ? "theirs" : "absent" };
  } catch (error) {
    return { kind, path, state: "unusable", reason: reasonOf(error) };
  }
}

export const isInPlace = ({ state }: AdditionStatus): boolean => state === "current" || state === "outdated";

export const installedFor = ({ setup }: Adapter, host: Host, dataFolder: string): AdditionStatus[] =>
  setup?.additions(host, launcherIn(dataFolder)).map(installedOf) ?? [];

export const hasHooks = (installed: readonly AdditionStatus[]): boolean =>
  installed.some((one) => one.kind !== "server" && isInPlace(one));
