import { Effect } from "effect";
import type { Host } from "../../harness/kit/host.ts";
import { loadConfig } from "../../store/config/config.ts";
import type { Settings } from "../../store/config/schema.ts";
import { Installation } from "../../store/installation.ts";

export const SYNC_VARIABLE = "ESCOUADE_SYNC";

/** Undefined if this machine shares nothing. */
export function syncUrlOf({ sync }: Settings, env: Host["env"]): string | undefined {
  const url = env[SYNC_VARIABLE]?.trim() || sync?.trim();
  return url && url !== "off" ? url : undefined;
}

export const isSharing = Effect.gen(function* () {
  return syncUrlOf(yield* loadConfig, (yield* Installation).host.env) !== undefined;
});
