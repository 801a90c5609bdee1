// The official client, talking to the built server.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { beforeRemoval } from "../../../../test/support/scratch.ts";
import { BIN } from "../../../engine/test/support/home.ts";

export async function connect(home, cwd = home.project, args = [], env = {}, { as = "test", ...options } = {}) {
  const client = new Client({ name: as, version: "1" }, options);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, "mcp", ...args],
    cwd,
    env: home.env(env),
  });
  await client.connect(transport);
  beforeRemoval(() => client.close());
  // The client holds answers to the schemas of the tools that it has listed.
  const { tools } = await client.listTools();
  const call = async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input });
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(40_000);
    return result;
  };
  return {
    tools,
    call,
    /** Gives the server's exit status, which is null if the client had to send a signal. */
    async close() {
      const server = transport["_process"];
      await client.close();
      return server.exitCode;
    },
    async ask(name, input) {
      const { isError, content, structuredContent } = await call(name, input);
      expect(isError ? content : undefined).toBeUndefined();
      expect(JSON.parse(content[0].text)).toEqual(structuredContent);
      return structuredContent;
    },
    async refusal(name, input) {
      const { isError, content } = await call(name, input);
      expect(isError).toBe(true);
      return content[0].text;
    },
  };
}
