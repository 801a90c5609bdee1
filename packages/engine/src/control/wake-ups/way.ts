import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import { installedFor, isInPlace } from "../../store/harness-setup/installed.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { sessionOfLatestFact } from "./hook-facts.ts";
import type { Parent } from "./mailbox.ts";

interface WayToWake {
  readonly way: "prompt" | "hook" | "wait";
  /** The note tells the parent what to do now. */
  readonly note: string;
}

const BY_PROMPT: WayToWake = {
  way: "prompt",
  note: "Go on with other work, or end your turn: you will be woken when the work is done. Do not poll.",
};

const BY_HOOK: WayToWake = {
  way: "hook",
  note: "You will be told when the work is done, but not while you are idle: then it comes with the next prompt. To have the result in this turn, use `wait`.",
};

const byWaiting = (reason: string): WayToWake => ({
  way: "wait",
  note: `No wake-up will come, since ${reason}. Use \`wait\`, and again each time that it returns before the end.`,
});

/** The best way to wake the parent, going by what is installed and by what its hooks have reported. */
export function wayToWake(
  adapters: readonly Adapter[],
  parent: Parent | null,
  host: Host,
  dataFolder: string,
): WayToWake {
  if (!parent) return { way: "wait", note: "`escouade watch` shows it at work. To wait for its end, use `wait`." };
  const adapter = adapters.find(({ harness }) => harness === parent.harness);
  if (!adapter?.waking) return byWaiting("Escouade cannot tell which session is calling");
  const { harness, label, setup, waking } = adapter;
  const hooks = installedFor(adapter, host, dataFolder).find(({ kind }) => kind !== "server");
  if (!hooks || !isInPlace(hooks)) return byWaiting(`\`escouade install\` has not added hooks to ${label}`);
  const hasReported = sessionOfLatestFact(dataFolder, harness, "session", parent.session) !== undefined;
  if (!hasReported || setup?.obstacles?.(host, readSettings).length)
    return byWaiting("hooks do not run in this session (`escouade doctor` may say why)");
  const listens = waking.listening && hooks.state === "current" && (waking.listening.isOn?.(host) ?? true);
  return listens ? BY_PROMPT : BY_HOOK;
}
