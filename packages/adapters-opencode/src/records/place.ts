import type { Observation } from "@escouade/engine/adapter";

/** What all the facts of one record share. */
export type Place = Pick<Observation, "key" | "at" | "line" | "agent">;
