import type { Frame } from "../../control/acp/frame.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { HookCall, Host } from "../../harness/kit/host.ts";

/** An adapter, with its sample laid out in the host's home folder. */
export interface ConformanceSubject {
  readonly adapter: Adapter;
  readonly host: Host;
  readonly hooks: readonly HookCall[];
  readonly stream: readonly Frame[];
}
