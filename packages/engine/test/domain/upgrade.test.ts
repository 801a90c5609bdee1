import { onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { openDelegation } from "../../src/control/agents/delegations.ts";
import { Home } from "../support/home.ts";
import { AGENT, DELEGATION, delegation, record } from "../support/journals.ts";

/** The agent's context, after events as release 0.1.0 stored them. */
async function contextAfter(...events) {
  const home = new Home();
  await record(home, ...delegation(home.project), [
    DELEGATION,
    ...events.map((event) => ({ ...event, at: 2, agent: AGENT })),
  ]);
  const stream = await home.run(Effect.provide(openDelegation(AGENT), onDisk));
  return stream.state.agent(AGENT).state.context;
}

test.each([
  ["It reached its cap of $1.00, having spent $1.20.", "cap"],
  ["It reached its time limit of 30 minutes.", "time"],
  ["It was silent for 10 minutes.", "silence"],
  ["It reached its harness's limit on requests in one turn.", undefined],
  [null, undefined],
])("an old stop for %j has the cause %s", async (reason, cause) => {
  expect((await contextAfter({ type: "stop-asked", ending: "failed", reason })).stop).toEqual({
    ending: "failed",
    reason,
    cause,
  });
});

test("an old violation names the file that was changed, and no other note does", async () => {
  const { notes } = await contextAfter(
    { type: "agent-noted", kind: "violation", text: "Changed /shop/a, b.js, which it does not own." },
    { type: "agent-noted", kind: "violation", text: "Deleted /shop/c.js, which it does not own." },
    { type: "agent-noted", kind: "violation", text: "Changed 3 more that it does not own." },
  );
  expect(notes.map(({ changed }) => changed)).toEqual(["/shop/a, b.js", undefined, undefined]);
});
