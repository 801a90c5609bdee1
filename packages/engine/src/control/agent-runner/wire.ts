// An agent's standard input and output, as a stream of ACP messages. The SDK's own stream would answer each line of junk.
import type { Readable, Writable } from "node:stream";
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";
import { type JsonObject, parseObject } from "../../base/json.ts";

const MAX_LINE_BYTES = 32 * 2 ** 20;
const NEWLINE = 0x0a;
const JUNK_BYTES = 200;

interface Tap {
  /** Every message, in order, before the SDK has it. */
  frame(dir: "to-agent" | "from-agent", frame: JsonObject): void;
  junk(text: string): void;
  bytes(count: number): void;
}

export function wire(input: Writable, output: Readable, tap: Tap): Stream {
  let pending = [] as Buffer[];
  let length = 0;
  let isOpen = true;
  // An agent that has gone is noticed by its exit.
  input.on("error", () => {});
  output.on("error", () => {});

  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      const endLine = (): void => {
        const line = Buffer.concat(pending);
        const text = length > MAX_LINE_BYTES ? "" : line.toString().trim();
        const frame = text.startsWith("{") ? parseObject(text) : undefined;
        if (frame && (typeof frame.method === "string" || "result" in frame || "error" in frame)) {
          tap.frame("from-agent", frame);
          // Notifications need no answer, and the tap reads them more leniently.
          if (isOpen && frame.id !== undefined && frame.id !== null) controller.enqueue(frame as AnyMessage);
        } else if (length > MAX_LINE_BYTES) tap.junk(`a line of more than ${MAX_LINE_BYTES / 2 ** 20} MiB`);
        else if (text !== "") tap.junk(text.slice(0, JUNK_BYTES));
        [pending, length] = [[], 0];
      };
      output.on("data", (chunk: Buffer) => {
        tap.bytes(chunk.length);
        for (let from = 0; from < chunk.length; ) {
          const end = chunk.indexOf(NEWLINE, from);
          const piece = chunk.subarray(from, end < 0 ? undefined : end);
          length += piece.length;
          if (length > MAX_LINE_BYTES) pending = [];
          else pending.push(piece);
          if (end < 0) break;
          endLine();
          from = end + 1;
        }
      });
      output.once("close", () => {
        endLine();
        if (isOpen) controller.close();
        isOpen = false;
      });
    },
    cancel() {
      isOpen = false;
    },
  });
  const writable = new WritableStream<AnyMessage>({
    write(message) {
      tap.frame("to-agent", message as JsonObject);
      if (input.writable) input.write(`${JSON.stringify(message)}\n`);
    },
  });
  return { readable, writable };
}
