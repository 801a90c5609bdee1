import { addTo } from "../../base/collections.ts";
import type { Json } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import { withoutKeys } from "../mask-keys.ts";
import type { Observation } from "../observation.ts";
import type { Loss, Piece } from "./contract.ts";

/** Past this many kinds of loss in one source, further unknown types are counted without their names. */
const MAX_KINDS = 20;

/** Adds a loss to a list, which counts those of one kind together. */
export function addLoss(losses: Loss[], loss: Loss): void {
  const indexOf = (detail: string | undefined): number =>
    losses.findIndex((known) => known.reason === loss.reason && known.detail === detail);
  const detail = losses.length < MAX_KINDS || indexOf(loss.detail) >= 0 ? loss.detail : undefined;
  const index = indexOf(detail);
  const known = losses[index];
  if (known) losses[index] = { ...known, count: known.count + loss.count };
  else losses.push({ ...loss, detail });
}

/** Collects what a reading finds, and hands it over a piece at a time. */
export class Report {
  #observations = new Map<string, Observation[]>();
  #losses: Loss[] = [];
  #restarted = false;

  observe(session: string, observation: Observation): void {
    addTo(this.#observations, session, withoutKeys(observation));
  }

  lose(reason: Loss["reason"], line: number, detail?: string): void {
    addLoss(this.#losses, {
      reason,
      detail: detail && excerpt(reason === "unknown" ? detail.slice(0, 40) : detail),
      count: 1,
      firstLine: line,
    });
  }

  /** Says that the source was rewritten, and is being read from its start again. */
  restart(): void {
    this.#restarted = true;
  }

  /** All that was found since the last piece. The position is copied, so the caller may go on changing it. */
  piece(position: unknown): Piece {
    const piece: Piece = {
      restarted: this.#restarted,
      observations: this.#observations,
      losses: this.#losses,
      position: JSON.parse(JSON.stringify(position)) as Json,
    };
    this.#observations = new Map();
    this.#losses = [];
    this.#restarted = false;
    return piece;
  }
}
