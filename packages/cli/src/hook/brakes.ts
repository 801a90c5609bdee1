// What the brakes make of one hook. Whatever goes wrong here, the agent goes on and its user is warned.
import { type HookAdapter, type HookCall, type Host, type JsonObject, reasonOf } from "@escouade/engine/adapter";
import {
  type BrakeAttempt,
  brakedAround,
  dataFolderOf,
  lastLapse,
  movesOf,
  needsDecision,
  noteLapse,
  readBrakeSettings,
  refusalsOf,
  type SpooledFact,
  TAMPERING,
  tampersWithBrakes,
} from "@escouade/engine/hook";
import { verdictInTime } from "./deadline.ts";

/** A caveat holds for every tool call, so it is repeated only this often. */
const CAVEAT_EVERY_MS = 15 * 60_000;

interface Ruling {
  readonly facts: readonly SpooledFact[];
  readonly answer?: JsonObject | undefined;
  readonly isRefusal?: boolean;
  readonly warnings?: readonly string[];
}

function unchecked({ braking }: HookAdapter, facts: readonly SpooledFact[], reason: string): Ruling {
  const warning = `Escouade's brakes let this through unchecked. ${reason}`;
  return { facts, answer: braking?.warning?.(warning), warnings: [warning] };
}

export async function applyBrakes(
  adapter: HookAdapter,
  call: HookCall,
  facts: readonly SpooledFact[],
  host: Host,
): Promise<Ruling> {
  try {
    const gate = adapter.braking?.gateOf(call, host);
    if (!gate) return { facts };
    const { session, cwd } = gate;
    const dataFolder = dataFolderOf(host);
    const settings = readBrakeSettings(dataFolder);
    const braked = settings.size > 0 ? brakedAround(settings, cwd, host.home) : undefined;
    if (!braked) return { facts };

    const sessionFacts = facts.filter(({ observation }) => observation.type === "session-seen");
    if (tampersWithBrakes(gate.shell ?? ""))
      return { facts: sessionFacts, answer: gate.refusal(TAMPERING, false), isRefusal: true };

    const moves = movesOf([...(gate.effects ?? []), ...facts.map(({ observation }) => observation)]);
    const attempt: BrakeAttempt = { ...braked, harness: adapter.harness, session, cwd, at: call.at, moves };
    if (!needsDecision(attempt)) return { facts };

    const verdict = await verdictInTime(attempt, dataFolder);
    if (verdict.kind === "refused") {
      return {
        facts: [...sessionFacts, ...refusalsOf(attempt).map((observation) => ({ session, observation }))],
        answer: gate.refusal(verdict.reason, verdict.endsTurn),
        isRefusal: true,
      };
    }
    const reason = verdict.kind === "allowed" ? verdict.caveat : verdict.reason;
    if (reason === undefined) return { facts };
    const last = verdict.kind === "allowed" ? lastLapse(dataFolder, braked.project) : null;
    if (last?.reason === reason && call.at - last.at < CAVEAT_EVERY_MS) return { facts };
    noteLapse(dataFolder, braked.project, { at: call.at, reason });
    return unchecked(adapter, facts, reason);
  } catch (error) {
    return unchecked(adapter, facts, reasonOf(error));
  }
}
