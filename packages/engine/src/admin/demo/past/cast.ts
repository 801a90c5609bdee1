// The agents of the scripted history, as the engine sees them. The CLI writes their transcripts.

import { costAt } from "../../../domain/money/rates.ts";
import type { Tokens } from "../../../harness/observation.ts";
import { listedLookup } from "../../../store/prices/lookup.ts";

/** A scripted agent. Each action moves its clock on. */
export interface Performer {
  readonly id: string;
  readonly model: string;
  readonly at: number;
  /** The requests' cache writes are priced as kept for an hour. */
  readonly requests: readonly { readonly at: number; readonly tokens: Tokens }[];
  waitUntil(at: number): this;
  type(prompt: string): this;
  read(...paths: string[]): this;
  edit(...paths: string[]): this;
  /** The command fails if `error` is given. */
  run(command: string, error?: string): this;
  /** Calls one of Escouade's own tools. */
  use(tool: string, input: Readonly<Record<string, string>>): this;
  reply(text: string): this;
}

export interface Troupe {
  readonly harness: string;
  readonly models: { readonly flash: string; readonly strong: string };
}

export interface Cast {
  readonly project: string;
  readonly troupes: readonly [Troupe, Troupe];
  hire(harness: string, model: string | null, folder: string, at: number): Performer;
}

const ratesOf = listedLookup();

/** What a supervisor's meter would show. */
export const billOf = ({ model, requests }: Performer): number =>
  requests.reduce((sum, { at, tokens }) => {
    const rates = ratesOf({ model, at });
    const request = { type: "request-made", key: "", line: 0, at, model, tokens } as const;
    return sum + (rates ? costAt(rates, { ...request, longCacheWrite: tokens.cacheWrite }) : 0);
  }, 0);
