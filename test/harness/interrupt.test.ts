// Claude Code's `Interrupt` hook, which is the only sign that hooks give of a turn that a person stopped.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { findFiles } from "../../packages/engine/src/harness/kit/files.ts";
import { claude } from "./rig/harnesses/claude.ts";
import { stall } from "./rig/model/script.ts";
import { installedShop } from "./shop.ts";

test("claude: the hooks alone show that a turn was interrupted", async () => {
  const { model, escouade, sandbox } = await installedShop(claude);
  const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const { child, ended } = sandbox.start(["claude", "-p", ...streams]);
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  model.follow([stall(() => send({ type: "control_request", request_id: "1", request: { subtype: "interrupt" } }))]);
  send({ type: "user", message: { role: "user", content: "/design discounts" } });
  // Claude Code does not wait for this hook, so it must stay until the hook has run.
  const spool = join(escouade.data, "spool");
  const hasEnded = ({ path }) => readFileSync(path, "utf8").includes("turn-ended");
  await vi.waitUntil(() => findFiles(spool, () => true).sources.some(hasEnded), 60_000);
  child.stdin.end();
  await ended;

  const elsewhere = join(sandbox.folder, "no-transcripts");
  cpSync(spool, join(elsewhere, ".escouade/spool"), { recursive: true });
  const { sessions } = await escouade.json(["replay"], { HOME: elsewhere });
  expect(sessions).toMatchObject([{ stays: [{ step: "design", outcome: "stopped" }] }]);
});
