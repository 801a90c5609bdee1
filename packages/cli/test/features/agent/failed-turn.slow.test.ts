import { expect, test } from "vitest";
import { AGENT, AgentHome, script } from "../../support/agent-home.ts";

test("an agent whose dialect tells of a failed request has failed, though it answers end_turn", () => {
  const crew = new AgentHome();
  crew.configure(JSON.stringify({ harnesses: { copilot: { command: AGENT } } }));
  const task = script({ say: "Error: 400 Bad request" });
  const { id } = crew.json(["agent", "spawn", task, "--harness", "copilot"]);
  crew.escouade(["agent", "wait", id]);
  expect(crew.json(["agent", "check", id])).toMatchObject({
    status: "failed",
    reason: "Copilot answered: 400 Bad request",
  });
});
