// Hooks and ACP streams leave their facts in a spool, which the next catch-up reads like any other source.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import { asObject, asText, type Json } from "../../base/json.ts";
import type { Channel, HookAdapter, Piece } from "../../harness/kit/contract.ts";
import type { HookCall, Host } from "../../harness/kit/host.ts";
import { followJsonl } from "../../harness/kit/jsonl.ts";
import { withoutKeys } from "../../harness/mask-keys.ts";
import type { Observation } from "../../harness/observation.ts";

/** A spool holds facts, not payloads, so a new version of an adapter has nothing to read again. */
export const SPOOL_VERSION = 1;

export type SpooledChannel = Exclude<Channel, "transcript">;

/** No harness's id has a dot. */
export const spoolFolder = (dataFolder: string, harness: string, channel?: SpooledChannel): string =>
  join(dataFolder, "spool", channel === "acp" ? `${harness}.acp` : harness);

export interface SpooledFact {
  readonly session: string;
  readonly observation: Observation;
}

/** The facts in a hook's payload. Nothing else of it is kept. */
export function factsOfHook(adapter: HookAdapter, call: HookCall, host: Host): SpooledFact[] {
  const facts: SpooledFact[] = [];
  adapter.readHook?.(call, { observe: (session, observation) => facts.push({ session, observation }) }, host);
  return facts;
}

export function appendToSpool(
  dataFolder: string,
  harness: string,
  at: number,
  facts: readonly SpooledFact[],
  channel?: SpooledChannel,
): void {
  if (facts.length === 0) return;
  const folder = spoolFolder(dataFolder, harness, channel);
  makePrivateFolder(folder);
  const lines = facts
    .map((fact) => `${JSON.stringify({ ...fact, observation: withoutKeys(fact.observation) })}\n`)
    .join("");
  // One write to a file opened for appending, so that hooks which run at once do not mix their lines.
  appendFileSync(join(folder, `${new Date(at).toISOString().slice(0, 10)}.jsonl`), lines, { mode: 0o600 });
}

export function readSpool(path: string, position: Json | null): Iterable<Piece> {
  return followJsonl(path, position, {
    start: () => null,
    record(record, _state, report, line) {
      const session = asText(record.session);
      const observation = asObject(record.observation);
      if (session && asText(observation?.type) && asText(observation?.key))
        report.observe(session, { ...observation, line } as Observation);
      else report.lose("damaged", line);
    },
  });
}
