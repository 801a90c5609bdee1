// The ways in which ACP agents of other makers differ.
import { expect, test } from "vitest";
import { AgentHome } from "../../support/agent-home.ts";

test("a reply's chunks may split a character, and its messages do not run together", async () => {
  const chunks = [
    ["a", "Look: \ud83d"],
    ["a", "\ude00"],
    ["b", "Done."],
  ];
  expect((await new AgentHome().play(chunks.map((message) => ({ message })))).result).toBe("Look: 😀\n\nDone.");
});

test("an agent that takes a refusal for a cancel is told to go on", async () => {
  const crew = new AgentHome();
  const refused = { write: ["a.txt", "a"], offers: ["allow_once", "reject_always"] };
  const agent = await crew.play([refused, { stop: "cancelled" }, { say: "Without it." }]);
  expect([agent.status, agent.result, crew.heard("answer")]).toEqual(["done", "Without it.", ["cancelled"]]);
});

test("a call that can only be allowed for ever is cancelled, with a warning", async () => {
  const crew = new AgentHome();
  const agent = await crew.play([{ write: ["$OWN/a.txt", "a"], offers: ["allow_always", "reject_once"] }]);
  expect(crew.heard("answer")).toEqual(["cancelled"]);
  expect(JSON.stringify(agent)).toContain("no way to allow it just once");
});

test("a file that is not there gets the protocol's code for that", async () => {
  expect((await new AgentHome().play([{ read: "missing.txt" }])).result).toBe("Error -32002");
});

test("an empty answer to a prompt fails in plain words", async () => {
  expect(await new AgentHome().play([{ say: "Half." }, { stop: null }])).toMatchObject({
    status: "failed",
    reason: "Its turn ended for no reason that ACP knows.",
    result: "Half.",
  });
});

test("an agent that fails in its handshake is shown once", async () => {
  const crew = new AgentHome();
  const { id } = await crew.play([{ say: "Never." }], { model: "unknown" });
  expect(crew.json(["agents"]).agents).toMatchObject([{ id, status: "failed" }]);
});
