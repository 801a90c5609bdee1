/** A squad's stream in the journal is this, then its id. It is apart, so that finding squads loads none of their code. */
export const SQUAD_STREAMS = "squad ";
