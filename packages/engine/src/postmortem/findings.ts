import type { Finding } from "./document.ts";
import { isPastMax, maxRelaunches, type Row } from "./rows.ts";

const times = (count: number): string => (count === 1 ? "once" : `${count} times`);

/** The rules of its workflow that a stay broke. */
export function findingsOf({ view, inRun, began }: Row): Finding[] {
  if (!view.overMax || !inRun || !began) return [];
  const { passage, step } = inRun;
  const place = { run: view.run ?? "", stay: view.id };
  const findings: Finding[] = [];
  if (passage.kind === "return" && isPastMax(passage.count, passage.max)) {
    const message = `Run ${place.run} went back from ${passage.from} to ${step.name} ${times(passage.count)}; the workflow allows ${passage.max}.`;
    findings.push({ kind: "return-over-max", message, ...place });
  } else if (passage.max !== null && passage.count === passage.max + 1) {
    const message = `Run ${place.run} played ${step.name} more than the ${times(passage.max)} that the loop allows.`;
    findings.push({ kind: "loop-over-max", message, ...place });
  }
  const max = maxRelaunches(inRun);
  if (isPastMax(view.relaunches, max)) {
    const message = `Run ${place.run} launched the checker of ${step.name} again ${times(view.relaunches)}; the workflow allows ${max}.`;
    findings.push({ kind: "return-over-max", message, ...place });
  }
  return findings;
}
