// What a spawner is told beforehand about an agent on a harness.
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { Rules } from "../../harness/kit/running.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { hostOf } from "./readiness.ts";

interface HarnessTerms {
  readonly rules: Rules;
  /** Null if only running the harness will tell whether it shows its cost. */
  readonly showsCost: boolean | null;
  readonly billing: string | null;
}

const UNLESS_IT_ASKS: Rules = { write: "detected", shell: "detected", mcp: "detected" };

export function harnessTermsOf({ running, abilities }: Adapter, host: Host): HarnessTerms {
  const isUnknown = running?.rules === undefined;
  return {
    rules: running?.rules ?? UNLESS_IT_ASKS,
    showsCost: Boolean(abilities.transcript.cost) || (isUnknown ? null : Boolean(abilities.acp?.cost)),
    billing: running?.login?.billing(hostOf(running, host), readSettings) ?? null,
  };
}
