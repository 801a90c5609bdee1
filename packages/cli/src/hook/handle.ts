// One hook: ask the brakes if there are any, record what then holds, have the history saved after a turn, and
// hand over any wake-ups.
import { type HookAdapter, type HookCall, type JsonObject, reasonOf } from "@escouade/engine/adapter";
import {
  appendToSpool,
  dataFolderOf,
  endsWork,
  factsOfHook,
  hasOwnHooks,
  PendingCatchUp,
  type SpooledFact,
} from "@escouade/engine/hook";
import { thisHost } from "../shell/host.ts";
import { applyBrakes } from "./brakes.ts";
import { startDetached } from "./detached.ts";
import { readPayload } from "./payload.ts";
import { askForReport } from "./reports.ts";
import { deliveryTo, dismissListeners } from "./wake-ups.ts";

interface HookResult {
  /** How many facts went to the spool. */
  readonly recorded: number;
  readonly answer?: JsonObject | undefined;
  /** Returns the wake-ups to their mailbox, if the harness did not get the answer. */
  readonly putBack?: (() => void) | undefined;
  /** Why a teammate must go back to work. */
  readonly sendBack?: string | undefined;
  readonly warnings: readonly string[];
}

type Finder = (harness: string) => Promise<HookAdapter | undefined> | undefined;

const nothingRecorded = (error: unknown): string => `Nothing was recorded: ${reasonOf(error)}.`;

/** The harness that a payload is credited to. None if a hook of its own gets the same event. */
async function senderOf(harness: string, { payload }: HookCall, find: Finder): Promise<HookAdapter | undefined> {
  const addressee = await find(harness);
  if (!addressee?.readHook)
    throw new Error(`no adapter reads the hooks of "${harness}"; \`escouade adapter list\` shows those that do`);
  const borrower = addressee.borrowerOf?.(payload);
  if (borrower === undefined) return addressee;
  const sender = await find(borrower);
  const host = thisHost();
  return sender && !hasOwnHooks(sender, host, dataFolderOf(host)) ? sender : undefined;
}

async function saveSoon(facts: readonly SpooledFact[], dataFolder: string): Promise<string[]> {
  if (process.env.ESCOUADE_CATCH_UP === "off" || !facts.some(({ observation }) => endsWork(observation))) return [];
  try {
    await new PendingCatchUp(dataFolder).ask(async () => (await startDetached("catch-up-process.cjs")).pid);
    return [];
  } catch (error) {
    return [`No catch-up was started: ${reasonOf(error)}.`];
  }
}

async function record(
  harness: string,
  at: number,
  facts: readonly SpooledFact[],
  dataFolder: string,
): Promise<HookResult> {
  try {
    appendToSpool(dataFolder, harness, at, facts);
  } catch (error) {
    return { recorded: 0, warnings: [nothingRecorded(error)] };
  }
  return { recorded: facts.length, warnings: await saveSoon(facts, dataFolder) };
}

async function handleCall(sender: HookAdapter, call: HookCall): Promise<HookResult> {
  const host = thisHost();
  const dataFolder = dataFolderOf(host);
  const leaving = sender.reporting?.leavingOf(call);
  const ruling = await applyBrakes(sender, call, factsOfHook(sender, call, host), host);
  const { recorded, warnings } = await record(sender.harness, call.at, ruling.facts, dataFolder);
  const result = { recorded, answer: ruling.answer, warnings: [...(ruling.warnings ?? []), ...warnings] };
  // A refused prompt would take its wake-ups with it.
  if (ruling.isRefusal) return result;
  if (leaving) {
    const checked = await askForReport(leaving, host);
    return { ...result, sendBack: checked.sendBack, warnings: [...result.warnings, ...checked.warnings] };
  }
  try {
    dismissListeners(sender, ruling.facts, dataFolder);
    const delivery = deliveryTo(sender, call, dataFolder);
    return delivery
      ? { ...result, answer: { ...result.answer, ...delivery.message }, putBack: delivery.putBack }
      : result;
  } catch (error) {
    return { ...result, warnings: [...result.warnings, `Wake-ups could not be read: ${reasonOf(error)}.`] };
  }
}

/** Takes the payload from standard input. It never throws: a failure becomes a warning. */
export async function handleHook(harness: string, event: string | undefined, find: Finder): Promise<HookResult> {
  const at = Date.now();
  try {
    const call = { payload: readPayload(), event, at };
    const sender = await senderOf(harness, call, find);
    return sender ? await handleCall(sender, call) : { recorded: 0, warnings: [] };
  } catch (error) {
    return { recorded: 0, warnings: [nothingRecorded(error)] };
  }
}
