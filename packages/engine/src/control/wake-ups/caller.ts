import type { Adapter } from "../../harness/kit/contract.ts";
import type { Caller } from "../../harness/kit/waking.ts";
import { sessionOfLatestFact } from "./hook-facts.ts";
import type { Parent } from "./mailbox.ts";

/** A nested harness inherits the outer one's variables. No caller is then named, lest the wrong one be woken. */
export function callerOf(adapters: readonly Adapter[], caller: Caller, dataFolder: string): Parent | undefined {
  const claims = adapters.flatMap(({ harness, waking }) => {
    const session = waking?.sessionOf(caller, (key) => sessionOfLatestFact(dataFolder, harness, "key", key));
    return session ? [{ harness, session }] : [];
  });
  return claims.length === 1 ? claims[0] : undefined;
}
