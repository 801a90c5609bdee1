// A model on loopback that answers from a script, and remembers what it was sent and what it billed.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { responses } from "./responses.ts";

const APIS = [anthropic, responses];
const JSON_TYPE = { "content-type": "application/json" };
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const TITLE = { text: '{"title":"Scripted"}', tokens: FREE };

/** Different in each bucket and each request, so that a swap, a loss or a repeat changes the totals. */
const usualTokens = (nth) => ({ input: 100 + nth, output: 20 + nth, cacheRead: 3000 + nth, cacheWrite: 400 + nth });

export class ScriptedModel {
  /** Oldest first. A request for a title, which no harness records, is left out: it takes no reply and is free. */
  requests = [];
  /** What a harness asked and the script could not answer. */
  surprises = [];

  #server = createServer((request, response) =>
    this.#answer(request, response).catch((error) => {
      this.surprises.push(error.message);
      // A status that no harness takes for a passing fault.
      response.writeHead(400, JSON_TYPE);
      response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message: error.message } }));
    }),
  );
  #harness;
  #scripted;
  /** The replies still to give. A sub-agent may run beside its parent, so each has its own. */
  #replies = { agent: [], subagent: [] };

  constructor(harness) {
    this.#harness = harness;
  }

  /** Replaces what is left of the last script. */
  follow(script) {
    const repliesTo = (line) =>
      ["say", "stall", "fail"].includes(line.action)
        ? [line]
        : [this.#harness.calls[line.action](line)].flat().map((call) => ({ call, tokens: line.tokens }));
    this.#replies = {
      agent: script.flatMap(repliesTo),
      subagent: script.flatMap((line) => line.script ?? []).flatMap(repliesTo),
    };
  }

  /** No request is answered until the script is known. */
  followOnce(pending) {
    this.#scripted = pending.then(
      (script) => this.follow(script),
      () => {},
    );
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  get billed() {
    const sum = (bucket) => this.requests.reduce((total, { tokens }) => total + tokens[bucket], 0);
    return Object.fromEntries(Object.keys(FREE).map((bucket) => [bucket, sum(bucket)]));
  }

  /** How often some words occur in the latest request, which holds the whole conversation. */
  timesGiven(words) {
    return this.requests.at(-1).text.split(words).length - 1;
  }

  async #answer(request, response) {
    const api = APIS.find(({ path }) => path === request.url.split("?")[0]);
    if (!api) return void response.writeHead(404).end();
    const body = await json(request);
    await this.#scripted;
    if (!body.stream) return void response.writeHead(200, JSON_TYPE).end(JSON.stringify(api.probed(body)));
    const reply = api.isAside(body) ? TITLE : this.#next(api, { headers: request.headers, body });
    await reply.meanwhile?.();
    if (reply.action === "stall") return;
    if (reply.action === "fail") {
      response.writeHead(reply.status, { ...JSON_TYPE, ...reply.headers });
      return void response.end(JSON.stringify({ type: "error", error: reply.error }));
    }
    const events = api.events(reply, { id: randomUUID().replaceAll("-", ""), model: body.model });
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }

  #next(api, request) {
    const asker = this.#harness.isFromSubagent(request) ? "subagent" : "agent";
    const replies = this.#replies[asker];
    const reply = replies[0]?.action === "fail" ? replies[0] : replies.shift();
    if (!reply) throw new Error(`Request ${this.requests.length + 1} came after the end of the ${asker}'s script`);
    const tokens =
      reply.action === "stall" || reply.action === "fail"
        ? FREE
        : { ...usualTokens(this.requests.length), ...reply.tokens };
    this.requests.push({
      model: request.body.model,
      text: JSON.stringify(request.body),
      toolResults: api.toolResults(request.body),
      tokens,
    });
    const isOffered = request.body.tools?.some(({ name }) => name === reply.call?.name);
    return { ...reply, call: (!isOffered && reply.call?.otherwise) || reply.call, tokens };
  }
}
