// OpenCode 2, with the settings of version 1, as after an upgrade.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { opencode } from "./opencode.ts";

/** A server of its own, which ends with its input. `call` speaks to it as the terminal interface does. */
async function serve(sandbox) {
  const { child, ended } = sandbox.start(["opencode", "serve", "--stdio", "--port", "0"], {
    OPENCODE_PASSWORD: "dummy",
  });
  const [line] = await once(createInterface(child.stdout), "line");
  const headers = {
    authorization: `Basic ${btoa("opencode:dummy")}`,
    "content-type": "application/json",
    "x-opencode-directory": encodeURIComponent(sandbox.project),
  };
  async function call(path, body) {
    const request = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
    const response = await fetch(`${JSON.parse(line).url}/api/${path}`, request);
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${response.status} ${text}`);
    return text && JSON.parse(text).data;
  }
  return { call, close: () => (child.stdin.end(), ended) };
}

/** A prompt does not wait for the MCP servers. Their tools come a moment after they have connected. */
async function serversReady({ home }, call) {
  const { mcp = {} } = JSON.parse(readFileSync(join(home, ".config/opencode/opencode.json"), "utf8"));
  const started = async () => (await call("mcp")).filter(({ status }) => status.status !== "pending");
  while ((await started()).length < Object.keys(mcp).length) await setTimeout(100);
  await setTimeout(1000);
}

/** A command is typed as `/name`, and a skill is picked as `@name`. */
async function submit({ project }, call, session, text) {
  const [, name, args] = /^\/(\S+) (.*)/.exec(text) ?? [];
  if (name === undefined) return call(`session/${session}/prompt`, { text });
  if (existsSync(join(project, opencode.commands, `${name}.md`)))
    return call(`session/${session}/command`, { name, text: args });
  const mention = { start: 0, end: name.length + 1, text: `@${name}` };
  return call(`session/${session}/prompt`, { text: `@${name} ${args}`, skills: [{ id: name, mention }] });
}

/** A session that stays open. Neither `run` nor ACP can pick a skill, and `run` takes `/name` for plain text. */
export async function openSession(sandbox, earlier, usesMcp = true) {
  const { call, close } = await serve(sandbox);
  if (usesMcp) await serversReady(sandbox, call);
  const session = earlier ?? (await call("session", { location: { directory: sandbox.project } })).id;
  async function prompt(text) {
    await submit(sandbox, call, session, text);
    await call(`experimental/session/${session}/wait`, {});
    return JSON.stringify(await call(`session/${session}/message?order=desc&limit=2`));
  }
  return { session, prompt, close };
}

export const opencode2 = {
  ...opencode,
  program: "opencode2",

  calls: {
    shell: ({ command }) => ({ name: "shell", input: { command } }),
    write: ({ path, text }) => ({ name: "write", input: { path, content: text } }),
    skill: ({ name }) => ({ name: "skill", input: { id: name } }),
    // An MCP tool is called from a script, unless Code Mode is off.
    mcp: ({ server, tool, input }) => ({
      name: "execute",
      input: { code: `return JSON.stringify(await tools.${server}.${tool}(${JSON.stringify(input)}))` },
      otherwise: { name: `${server}_${tool}`, input },
    }),
    delegate: ({ task }) => ({ name: "subagent", input: { agent: "general", description: "Help", prompt: task } }),
  },

  async prompt(sandbox, text, earlier, script) {
    const usesMcp = script.flatMap((line) => line.script ?? line).some(({ action }) => action === "mcp");
    const { session, prompt, close } = await openSession(sandbox, earlier, usesMcp);
    const shown = await prompt(text).catch(({ message }) => message);
    const { stderr } = await close();
    return { session, shown: shown + stderr };
  },
};
