// Times are shown in the lead's time zone at stand-up, wherever the registry is rebuilt.
import type { SquadState } from "../../domain/squad/state.ts";

const localOf = ({ opening }: SquadState, at: number): string =>
  new Date(at + opening.utcOffset * 60_000).toISOString();

export const dateOf = (squad: SquadState, at: number): string => localOf(squad, at).slice(0, 10);

export const timeOf = (squad: SquadState, at: number): string => localOf(squad, at).slice(11, 16);
