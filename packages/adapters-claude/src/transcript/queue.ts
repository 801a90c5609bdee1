// What a person types while the agent works. It waits in a queue, and then starts a turn or joins the one under way.

import { asText, fingerprint, type JsonObject, promptFacts } from "@escouade/engine/adapter";
import { endByNotice } from "./background.ts";
import { promptText } from "./prompt.ts";
import type { Line, QueuedPrompt } from "./state.ts";

const MAX_QUEUED = 20;

/** The harness's own notices are tagged, or JSON. */
const queued = (text: string): QueuedPrompt | null =>
  /^(?:$|<[\w-]+>|\{")/.test(text) ? null : { fingerprint: fingerprint(text), facts: promptFacts(text) };

function add({ facts }: QueuedPrompt, line: Line): void {
  line.observe({ type: "prompt-added", key: line.key, at: line.at, line: line.line, ...facts });
}

export function readQueue(record: JsonObject, line: Line): void {
  const { queue, added } = line.state;
  const operation = asText(record.operation);
  if (operation === "enqueue") {
    const text = promptText(record.content);
    if (queue.push(queued(text)) > MAX_QUEUED) queue.shift();
    // A notice that joins the turn under way may leave no other record.
    if (line.state.turnIsOpen && text.startsWith("<task-notification>")) endByNotice(text, line);
    return;
  }
  const [prompt] = queue.splice(0, operation === "popAll" ? queue.length : 1);
  if (operation !== "remove" || !prompt) return;
  if (added.push(prompt.fingerprint) > MAX_QUEUED) added.shift();
  add(prompt, line);
}

export function readQueuedPrompt(text: string, line: Line): void {
  const prompt = line.agent === undefined ? queued(text) : null;
  if (!prompt) return;
  const { added, queue } = line.state;
  const reported = added.indexOf(prompt.fingerprint);
  const waiting = queue.findIndex((one) => one?.fingerprint === prompt.fingerprint);
  if (reported >= 0) return void added.splice(reported, 1);
  if (waiting >= 0) queue[waiting] = null;
  add(prompt, line);
}
