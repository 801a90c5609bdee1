// The line that a run's log gets for an event that was just applied.
import { plural } from "../../base/text/plural.ts";
import type { PlanEvent } from "./events.ts";
import { touchedBy } from "./ownership.ts";
import { SCAFFOLDING, type WaveState } from "./state.ts";
import { listOf, short, waveName } from "./words.ts";

const firstLine = (text: string): string => text.trim().split("\n", 1)[0]?.slice(0, 200) ?? "";

export function logLineOf(run: WaveState, event: PlanEvent): string | undefined {
  switch (event.type) {
    case "plan-reviewed":
      return event.by === "person" ? "reviewed by a person" : "reviewed by a person, says the lead";
    case "plan-revised":
      return "the plan has been revised";
    case "plan-warned":
      return `warning: ${event.text}`;
    case "plan-stopped":
      return `stopped: ${firstLine(event.reason)}`;
    case "plan-abandoned":
      return "abandoned";
    case "wave-begun":
      return `starting ${waveName(event.wave)} from ${Object.values(event.bases).map(short).join(", ")}`;
    case "seat-filled":
      return `started on ${[event.harness, event.model].filter(Boolean).join(", ")}`;
    case "seat-paused":
      return event.pause ? `waits for a ${event.pause.kind}: ${event.pause.what}` : undefined;
    case "seat-sent-back":
      return `sent back: ${event.flaws.join(" ")}`;
    case "seat-retried":
      return event.cause === "crash"
        ? "goes on after a crash"
        : `tried again (${event.cause}): ${firstLine(event.reason)}`;
    case "seat-held":
      return `held: ${firstLine(event.reason)}`;
    case "seat-redirected":
      return event.text === null ? "given another go" : `redirected: ${firstLine(event.text)}`;
    case "seat-replaced":
      return "to be replaced";
    case "seat-excused":
      return "accepted by a person, as it stands";
    case "report-filed":
      return `reports ${event.report.status}: ${plural(touchedBy(event.report).length, "file")}, at ${short(event.report.commit)}`;
    case "note-sent":
      return `${event.isDeviation ? "deviation" : "message"} from ${event.from} to ${event.to}: ${firstLine(event.text)}`;
    case "branch-merged":
      return "merged";
    case "command-ran":
      return `${event.kind} ${event.passed ? "passed" : "failed"}: ${event.command}`;
    case "branch-blamed":
      return `its branch turns \`${event.command}\` red`;
    case "wave-verified":
      return event.wave === SCAFFOLDING ? "the scaffolds are committed" : `wave ${event.wave} merged and verified`;
    case "plan-landed":
      return `landed on ${listOf([...new Set(run.opening.repositories.map(({ branch }) => branch))])}`;
    default:
      return undefined;
  }
}
