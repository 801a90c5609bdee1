// How far each brake holds on each harness.

import { sortedBy } from "../../base/collections.ts";
import { BRAKES, type Brake, type Brakes } from "../../domain/brake/brakes.ts";
import type { Track } from "../../domain/stay/track.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import { hasSetup, isPresent } from "../../store/harness-setup/harnesses.ts";
import { hasHooks, installedFor } from "../../store/harness-setup/installed.ts";
import type { LauncherTrial } from "../../store/harness-setup/launcher-trial.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { blindSpotIn } from "./unpriced.ts";

interface Enforcement {
  /** `observed`: history shows that the brake was passed, and nothing stops the agent. */
  readonly state: "enforced" | "observed" | "inactive";
  /** Why the brake is not fully enforced, and the fix. */
  readonly note: string | null;
}

export interface HarnessBrakes {
  readonly harness: string;
  readonly label: string;
  /** Whether the harness is on this machine. */
  readonly found: boolean;
  readonly brakes: Readonly<Record<Brake, Enforcement>>;
}

/** What keeps a hook from refusing, if anything. */
function hindranceOf(adapter: Adapter, { host, dataFolder, launcher }: Situation): string | undefined {
  const { harness, braking, setup } = adapter;
  if (!braking) return "Its hooks cannot refuse.";
  if (!setup) return "Escouade cannot tell whether its hooks are installed.";
  const installed = installedFor(adapter, host, dataFolder);
  const fix = `Run \`escouade install ${harness}\`.`;
  if (!hasHooks(installed)) return `No hooks. ${fix}`;
  // Outdated hooks may lack the one that refuses, or call the launcher of a data folder that has moved.
  if (installed.some(({ kind, state }) => kind !== "server" && state === "outdated"))
    return `Its hooks are incomplete or out of date. ${fix}`;
  if (launcher.fault) return `${launcher.fault} ${fix}`;
  const [obstacle] = setup.obstacles?.(host, readSettings) ?? [];
  return obstacle && `${obstacle.message} ${obstacle.fix}`;
}

interface Situation {
  readonly brakes: Brakes;
  readonly host: Host;
  readonly dataFolder: string;
  readonly launcher: LauncherTrial;
  /** The project's sessions. The latest of each harness shows which models are in use. */
  readonly sessions: readonly Track[];
}

export function enforcementOn(adapter: Adapter, situation: Situation): HarnessBrakes {
  const { brakes, host, sessions } = situation;
  const { harness, label, abilities, braking } = adapter;
  const hindrance = hindranceOf(adapter, situation);
  const metered = sessions.filter((session) => session.harness === harness && session.metered);
  const latest = sortedBy(metered, ({ endedAt }) => [endedAt ?? 0]).at(-1);
  const blindSpot = latest && blindSpotIn(latest);
  const enforcementOf = (brake: Brake): Enforcement => {
    if (brakes[brake] === undefined) return { state: "inactive", note: null };
    const facet = brake === "returns" ? "step" : "cost";
    if (!abilities.transcript[facet] && !abilities.hook?.[facet])
      return { state: "inactive", note: `It shows no ${facet}.` };
    const isCap = facet === "cost";
    const note =
      [hindrance, isCap && blindSpot?.message, isCap && !hindrance && braking?.capShortfall]
        .filter(Boolean)
        .join(" ") || null;
    if (isCap && blindSpot?.isMost) return { state: "inactive", note };
    return { state: hindrance ? (abilities.transcript[facet] ? "observed" : "inactive") : "enforced", note };
  };
  return {
    harness,
    label,
    found: !hasSetup(adapter) || isPresent(adapter, host),
    brakes: Object.fromEntries(BRAKES.map((brake) => [brake, enforcementOf(brake)])) as HarnessBrakes["brakes"],
  };
}
