// `escouade hook` as a harness calls it, with no option. A failing hook can block every tool, so it exits 0.

import { reasonOf } from "@escouade/engine/adapter";
import { printable } from "@escouade/engine/core";
import { dataFolderOf, LISTEN, WOKEN_STATUS } from "@escouade/engine/hook";
import { thisHost } from "../shell/host.ts";
import { handleHook } from "./handle.ts";
import { readPayload } from "./payload.ts";
import { print } from "./print.ts";
import { sendTeammateBack } from "./reports.ts";
import { listen } from "./wake-ups.ts";

/** Only the adapter that is called is loaded, and only its code for hooks. */
const BUILT_IN = new Map([
  ["claude", () => import("@escouade/adapters-claude/hook")],
  ["codex", () => import("@escouade/adapters-codex/hook")],
  ["opencode", () => import("@escouade/adapters-opencode/hook")],
  ["copilot", () => import("@escouade/adapters-copilot/hook")],
  ["cursor", () => import("@escouade/adapters-cursor/hook")],
]);

const find = (harness: string) => BUILT_IN.get(harness)?.().then(({ hookAdapter }) => hookAdapter);

export const isBuiltIn = (harness: string): boolean => BUILT_IN.has(harness);

async function runListener(harness: string): Promise<void> {
  try {
    const adapter = await find(harness);
    const delivery = adapter && (await listen(adapter, readPayload(), dataFolderOf(thisHost())));
    if (delivery && print(1, delivery.message)) process.exitCode = WOKEN_STATUS;
    else delivery?.putBack();
  } catch (error) {
    print(2, `warning: The listener stopped: ${printable(reasonOf(error))}.`);
  }
}

export async function main([harness = "", event]: readonly string[]): Promise<void> {
  if (event === LISTEN) return runListener(harness);
  const { answer, putBack, sendBack, warnings } = await handleHook(harness, event, find);
  if (answer && !print(1, JSON.stringify(answer))) putBack?.();
  if (sendBack !== undefined) sendTeammateBack(sendBack, event);
  for (const warning of warnings) print(2, `warning: ${printable(warning)}`);
}
