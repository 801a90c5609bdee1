// Claude Code's `Interrupt` hook, which is the only sign that hooks give of a turn that a person stopped.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claude } from "./rig/harnesses/claude.ts";
import { stall } from "./rig/model/script.ts";
import { installedShop } from "./shop.ts";

test("claude: the hooks alone show that a turn was interrupted", async () => {
  const { model, escouade, sandbox } = await installedShop(claude);
  const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const { child, ended } = sandbox.start(["claude", "-p", ...streams]);
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  model.follow([stall(() => send({ type: "control_request", request_id: "1", request: { subtype: "interrupt" } }))]);
  child.stdout.on("data", (text) => text.includes('"type":"result"') && child.stdin.end());
  send({ type: "user", message: { role: "user", content: "/design discounts" } });
  await ended;

  const elsewhere = join(sandbox.folder, "no-transcripts");
  cpSync(join(escouade.data, "spool"), join(elsewhere, ".escouade/spool"), { recursive: true });
  const { sessions } = await escouade.json(["replay"], { HOME: elsewhere });
  expect(sessions).toMatchObject([{ stays: [{ step: "design", outcome: "stopped" }] }]);
});
