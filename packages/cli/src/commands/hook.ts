// A harness waits for its hooks, and may block a tool if one fails. So this loads little, and always exits 0.
import { type Adapter, parseObject, reasonOf } from "@escouade/engine/adapter";
import { dataFolderOf, recordHook } from "@escouade/engine/runtime";
import { adapters } from "../adapters.ts";
import type { Handler } from "../arguments/command.ts";
import { thisHost } from "../host.ts";

const MAX_PAYLOAD_BYTES = 32 * 2 ** 20;

async function readPayload(): Promise<string> {
  if (process.stdin.isTTY) throw new Error("a payload is expected on standard input");
  const chunks: Buffer[] = [];
  let length = 0;
  // All of it is read, even past the limit, so that the harness does not write into a closed pipe.
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
  }
  if (length > MAX_PAYLOAD_BYTES)
    throw new Error(`the payload is larger than the limit of ${MAX_PAYLOAD_BYTES / 2 ** 20} MiB`);
  return Buffer.concat(chunks).toString().trim();
}

async function adapterFor(harness: string): Promise<Adapter> {
  const among = (all: readonly Adapter[]): Adapter | undefined =>
    all.find((adapter) => adapter.harness === harness && adapter.readHook);
  const adapter = among(adapters) ?? among(await (await import("./engine.ts")).allAdapters());
  if (!adapter)
    throw new Error(`no adapter reads the hooks of "${harness}"; \`escouade adapter list\` shows those that do`);
  return adapter;
}

export const hookCommand: Handler = async ({ operands: [harness = "", event] }) => {
  const at = Date.now();
  try {
    const payload = parseObject(await readPayload());
    if (!payload) throw new Error("the payload is not a JSON object");
    const host = thisHost();
    return {
      json: { recorded: recordHook(await adapterFor(harness), { payload, event, at }, host, dataFolderOf(host)) },
      text: () => [],
    };
  } catch (error) {
    return { json: { recorded: 0 }, text: () => [], warnings: [`Nothing was recorded: ${reasonOf(error)}.`] };
  }
};
