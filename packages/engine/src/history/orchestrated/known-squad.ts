// A squad that the journal knows of, before it is folded.

interface Identified {
  readonly id: string;
  readonly name: string;
  readonly project: string | null;
}

export interface RunSquad extends Identified {
  readonly stream: string;
  readonly sequence: number;
}

export interface KnownTeam extends Identified {
  readonly harness: string;
  /** Null if its lead's transcript was never read. */
  readonly lead: string | null;
  readonly sessions: readonly string[];
}

export type KnownSquad = RunSquad | KnownTeam;
