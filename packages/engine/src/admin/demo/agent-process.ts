// The scripted ACP agent of the demos. It calls no model, and plays the part that its name has in a script.

import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { runGitSync } from "../../base/git/run.ts";
import { PLAN_PARTS } from "./plan.ts";
import { PARTS } from "./script.ts";

const name = process.env.ESCOUADE_AGENT_NAME ?? "";
const prompts: string[] = [];

agent({ name: "escouade-scripted-demo" })
  .onRequest("initialize", () => ({ protocolVersion: PROTOCOL_VERSION, agentCapabilities: {} }))
  .onRequest("session/new", () => ({ sessionId: randomUUID() }))
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
    prompts.push(prompt.map((block) => (block.type === "text" ? block.text : "")).join("\n"));
    // Files are written through the client, so that ownership is enforced as for any agent.
    const reply = await { ...PARTS, ...PLAN_PARTS }[name]?.(prompts, {
      read: async (path) => (await client.request("fs/read_text_file", { sessionId, path: resolve(path) })).content,
      write: (path, content) => client.request("fs/write_text_file", { sessionId, path: resolve(path), content }),
      commit(message) {
        runGitSync(".", ["add", "--all"]);
        runGitSync(".", ["commit", "--message", message]);
      },
    });
    const text = reply ?? `BLOCKED The demo's script has no part for ${name}.`;
    await client.notify("session/update", {
      sessionId,
      update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
    });
    return { stopReason: "end_turn" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
