// `escouade hook` with an option, or for an outside adapter. Any other call goes straight to `hook/main.ts`.
import type { HookAdapter } from "@escouade/engine/adapter";
import { adapters } from "../shell/adapters.ts";
import type { Handler } from "../shell/arguments/command.ts";
import { handleHook } from "./handle.ts";
import { sendTeammateBack } from "./reports.ts";

async function find(harness: string): Promise<HookAdapter | undefined> {
  const among = (all: readonly HookAdapter[]) => all.find((adapter) => adapter.harness === harness);
  return among(adapters) ?? among(await (await import("../shell/engine.ts")).allAdapters());
}

export const hookCommand: Handler = async ({ operands: [harness = "", event], has }) => {
  const { recorded, answer, sendBack, warnings } = await handleHook(harness, event, find);
  if (sendBack !== undefined && !has("json")) sendTeammateBack(sendBack, event);
  return { json: { recorded, answer, sendBack }, text: () => (answer ? [JSON.stringify(answer)] : []), warnings };
};
