// Every harness's counts, as text and as nonsense.
import { expect, test } from "vitest";
import { usageOf } from "../../../adapters-codex/src/tokens.ts";
import { readUsage } from "../../../adapters-copilot/src/events/usage.ts";
import { cursor } from "../../../adapters-cursor/src/adapter.ts";
import { request } from "../../../adapters-opencode/src/records/usage.ts";
import { usageReader } from "../../src/control/acp/usage.ts";

function requestAmong(read) {
  const facts = [];
  read((fact) => facts.push(fact));
  return facts.find(({ type }) => type === "request-made");
}

const READERS = {
  codex: (count) => usageOf({ input_tokens: count, output_tokens: count }),
  opencode: (count) => request({}, { tokens: { input: count, output: count } }, {}),
  acp: (count) => usageReader({})({ usage: { inputTokens: count, outputTokens: count } })[0],
  copilot: (count) =>
    requestAmong((observe) =>
      readUsage({
        data: { usage: { inputTokens: count, outputTokens: count } },
        state: { stretch: { rows: [] } },
        place: {},
        observe,
      }),
    ),
  cursor(count) {
    const ids = { hook_event_name: "stop", conversation_id: "c", generation_id: "g", status: "completed" };
    const call = { payload: { ...ids, input_tokens: count, output_tokens: count }, at: 1 };
    return requestAmong((observe) =>
      cursor.readHook(call, { observe: (_, fact) => observe(fact) }, { home: "/none", env: {} }),
    );
  },
};

test.each(Object.entries(READERS))("%s reads digits, and marks what it cannot read", (_, read) => {
  expect(read("120")).toMatchObject({ tokens: { input: 120, output: 120 }, unreadable: undefined });
  expect(read("12k")).toMatchObject({ unreadable: true });
});
