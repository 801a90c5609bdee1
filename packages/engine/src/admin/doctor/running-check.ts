// Whether Escouade could run an agent on a harness.
import { obstacleTo } from "../../control/acp/readiness.ts";
import { harnessTermsOf } from "../../control/acp/terms.ts";
import { type Check, type HarnessSubject, verdict } from "./check.ts";

/** Many users run no agents, so an obstacle is a warning only on a harness that `config.yml` chose for them. */
export const checkRunning: Check<HarnessSubject> = ({ adapter, host, isChosen }) => {
  if (!adapter.running) return [];
  const obstacle = obstacleTo(adapter, host);
  if (obstacle) return [verdict(isChosen ? "warning" : "note", `Background agents: ${obstacle.message}`, obstacle.fix)];
  return [verdict("ok", `Background agents: ready. ${harnessTermsOf(adapter, host).billing ?? ""}`.trimEnd())];
};
