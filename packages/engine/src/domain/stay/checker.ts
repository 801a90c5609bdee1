// The launches of a step's checking sub-agent within one stay. Each after the first is the step's return to itself.
import type { Observation } from "../../harness/observation.ts";

export interface CheckerLaunch {
  readonly role: string;
  readonly at: number | null;
  readonly file: string;
  readonly line: number;
}

export class CheckerLaunches {
  readonly #launches: CheckerLaunch[] = [];
  #last: { readonly call: string; hasEnded: boolean; gaveNoVerdict: boolean } | undefined;
  /** Checkers launched by one request work side by side, and are one round. */
  #isSameRequest = false;

  get relaunches(): CheckerLaunch[] {
    return this.#launches.slice(1);
  }

  /** A new launch replaces one that was refused, failed or never reported. */
  add(call: string, launch: CheckerLaunch): void {
    if (this.#isSameRequest) return;
    if (this.#last?.gaveNoVerdict) this.#launches.pop();
    this.#launches.push(launch);
    this.#last = { call, hasEnded: false, gaveNoVerdict: false };
    this.#isSameRequest = true;
  }

  observe(fact: Observation): void {
    const last = this.#last;
    if (!last) return;
    if (fact.type === "request-made" && fact.agent === undefined) this.#isSameRequest = false;
    // A sub-agent's facts come right after its launch.
    else if (fact.type === "turn-ended" && fact.agent !== undefined) last.hasEnded ||= fact.outcome === "done";
    else if (fact.key !== last.call) return;
    else if (fact.type === "tool-ended") last.gaveNoVerdict = fact.outcome !== "ok";
    else if (fact.type === "work-started" && fact.background) last.gaveNoVerdict = !last.hasEnded;
    else if (fact.type === "work-ended") last.gaveNoVerdict = fact.outcome !== "done";
  }
}
