// Which harnesses can be set up, and which of them are on this machine.
import { existsSync } from "node:fs";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { Setup } from "../../harness/kit/setup.ts";
import { findProgram } from "../installation/programs.ts";

export type SetupAdapter = Adapter & { readonly setup: Setup };

export const hasSetup = (adapter: Adapter): adapter is SetupAdapter => adapter.setup !== undefined;

export function isPresent({ setup }: SetupAdapter, host: Host): boolean {
  return existsSync(setup.folder(host)) || setup.programs.some((program) => findProgram(program, host));
}
