// The handshake, with both ends of the protocol in this process.
import { agent, client, RequestError } from "@agentclientprotocol/sdk";
import { expect, test } from "vitest";
import { openSession } from "../../../src/control/acp/session.ts";

const ADAPTER = { label: "Scribe", running: { command: ["scribe"] } };
const LAUNCH = { cwd: "/shop", model: null, server: { command: ["escouade", "mcp"], env: { ESCOUADE_AGENT_ID: "a" } } };
const GROUPS = [
  {
    group: "all",
    name: "All",
    options: [
      { value: "s-1", name: "Small" },
      { value: "l-1", name: "Large" },
    ],
  },
];
const models = (currentValue) => ({
  configOptions: [{ id: "brain", name: "Model", category: "model", type: "select", currentValue, options: GROUPS }],
});

const ANSWERS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  "session/new": () => ({ sessionId: "new", ...models("s-1") }),
  "session/load": () => models("s-1"),
  "session/set_config_option": ({ value }) => models(value),
  "session/set_mode": () => ({}),
};

function open({ launch, earlier = null, answers } = {}) {
  const heard = {};
  const app = agent({ name: "scribe" });
  for (const [method, answer] of Object.entries({ ...ANSWERS, ...answers }))
    app.onRequest(
      method,
      (params) => params,
      ({ params }) => answer((heard[method] = params)),
    );
  const opened = client({ name: "test" }).connectWith(app, (context) =>
    openSession(context, ADAPTER, { ...LAUNCH, ...launch }, earlier),
  );
  return opened.then((result) => ({ ...result, heard }));
}

test.for([
  [null, "session/new", "new"],
  ["old", "session/load", "old"],
])("after %s, %s gets the server, the model and then the mode", async ([earlier, method, sessionId]) => {
  const { session, isLoadable, heard } = await open({ launch: { model: "large", mode: "ask" }, earlier });
  expect([session, isLoadable]).toEqual([sessionId, true]);
  expect(Object.entries(heard).slice(1)).toMatchObject([
    [
      method,
      {
        cwd: "/shop",
        mcpServers: [
          { name: "escouade", command: "escouade", args: ["mcp"], env: [{ name: "ESCOUADE_AGENT_ID", value: "a" }] },
        ],
      },
    ],
    ["session/set_config_option", { sessionId, configId: "brain", value: "l-1" }],
    ["session/set_mode", { sessionId, modeId: "ask" }],
  ]);
});

test("an agent that predates config options gets its model by session/set_model", async () => {
  const offered = { sessionId: "new", models: { availableModels: [{ modelId: "l-1", name: "Large" }] } };
  const answers = { "session/new": () => offered, "session/set_model": () => ({}) };
  const { heard } = await open({ launch: { model: "large" }, answers });
  expect(heard["session/set_model"]).toEqual({ sessionId: "new", modelId: "l-1" });
});

const throwing = (error) => () => Promise.reject(error);

test.for([
  ['Scribe has no model "l". It has: s-1, l-1.', { launch: { model: "l" } }],
  ['and kept "s-1"', { launch: { model: "l-1" }, answers: { "session/set_config_option": () => models("s-1") } }],
  ["offers no choice of model", { launch: { model: "l-1" }, answers: { "session/new": () => ({ sessionId: "new" }) } }],
  ["cannot load its session again", { earlier: "old", answers: { initialize: () => ({ protocolVersion: 1 }) } }],
  ["named no version of ACP", { answers: { initialize: () => ({}) } }],
  ["speaks version 7 of ACP", { answers: { initialize: () => ({ protocolVersion: 7 }) } }],
  ["not logged in. Start `scribe` yourself", { answers: { "session/new": throwing(RequestError.authRequired()) } }],
  [
    "Internal error: No such mode",
    {
      launch: { mode: "ask" },
      answers: { "session/set_mode": throwing(RequestError.internalError({ details: "No such mode" })) },
    },
  ],
])("it fails with: %s", async ([message, options]) => {
  await expect(open(options)).rejects.toThrow(message);
});
