// A piece of a reading, made ready to store. Reader threads do this, so that the writer only has to insert.

import { type BatchIndex, indexBatch } from "../../domain/session/batch-index.ts";
import type { Channel, Loss, Piece } from "../../harness/kit/contract.ts";
import { type PackedBatch, pack } from "./packing.ts";

export interface Batch extends BatchIndex, PackedBatch {
  readonly session: string;
}

export interface SourceAppend {
  readonly harness: string;
  readonly channel: Channel;
  readonly path: string;
  /** How many appends the source had when this piece was read. 0 for a source never seen. */
  readonly expectedVersion: number;
  readonly adapterVersion: number;
  /** Why this piece begins a new reading, if it does. */
  readonly begins: "new" | "rewritten" | null;
  /** Set only on the piece that reaches the source's end. */
  readonly end: { readonly stamp: string; readonly bytes: number } | null;
  /** The adapter's position, as JSON. */
  readonly position: string;
  readonly losses: readonly Loss[];
  readonly batches: readonly Batch[];
}

export function contentOf(
  harness: string,
  piece: Piece,
  writtenAt: number | null = null,
): Pick<SourceAppend, "position" | "losses" | "batches"> {
  return {
    position: JSON.stringify(piece.position),
    losses: piece.losses,
    batches: Array.from(piece.observations, ([session, observations]) => ({
      session,
      ...pack(observations),
      ...indexBatch(harness, session, observations, writtenAt),
    })),
  };
}
