import { appendToSpool, factsOfHook } from "../../packages/engine/src/store/ingest/spool.ts";

/** Spools a payload's facts, as `escouade hook` does when no brake is set. */
export function recordHook(adapter, call, host, dataFolder) {
  appendToSpool(dataFolder, adapter.harness, call.at, factsOfHook(adapter, call, host));
}
