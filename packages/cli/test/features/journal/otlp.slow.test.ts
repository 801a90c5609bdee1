import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { owed } from "../../../../engine/src/sharing/otlp/owed.ts";
import { Home, MINUTE } from "../../../../engine/test/support/home.ts";
import { demoHome } from "../../../../engine/test/support/journals.ts";
import { collector, sumOf, tokensOf } from "../../support/collector.ts";

const send = (home, { url }, env, ...more) => home.start(["export", "--otlp", url, ...more], { env });
const isOfWork = ({ name }) => /^(?:work$|rework |delivered )/.test(name);
const names = ({ spans }) =>
  spans.filter((span) => !isOfWork(span)).map(({ name }) => name.replace(/^chat .*/, "chat"));

function treeOf(spans, parent) {
  const children = spans.filter((span) => span.parent === parent).sort((a, b) => a.from - b.from);
  return children.map(({ id, name }) => (name.startsWith("chat") ? "chat" : { [name]: treeOf(spans, id) }));
}

test("a collector gets the post-mortem's totals, each span once and under its parent", async () => {
  const home = await demoHome();
  const receiver = await collector();
  expect(await send(home, receiver)).toMatchObject({ status: 0, stderr: "" });
  const { spans } = receiver;
  const { totals, runs } = home.json(["replay", "--all"]);
  expect([tokensOf(spans), sumOf(spans, "escouade.requests")]).toEqual([totals.tokens, totals.requests]);
  expect(sumOf(spans, "escouade.cost.usd")).toBeCloseTo(totals.costUsd, 6);
  const rework = spans.filter((span) => span["escouade.rework"]);
  expect(sumOf(rework, "escouade.cost.usd")).toBeCloseTo(totals.reworkUsd, 6);
  expect(spans.flatMap((span) => span["escouade.run.id"] ?? []).sort()).toEqual(runs.map(({ id }) => id).sort());

  const places = new Set(spans.map(({ trace, id }) => `${trace} ${id}`));
  expect(places.size).toBe(spans.length);
  expect(spans.filter(({ trace, parent }) => parent && !places.has(`${trace} ${parent}`))).toEqual([]);
  expect((await send(home, receiver)).stdout).toBe(`There was nothing new for ${receiver.url}/v1/traces.\n`);
  expect(spans).toHaveLength(places.size);
});

test("a run is a trace of stays and sub-agents, the same in both encodings, with no text and no private project", async () => {
  const home = new Home();
  const one = await collector();
  const other = await collector();
  const session = home.session().play("/design a confidential thing").type("/build").agent("tester").reply().save();
  const hidden = home.session({ cwd: join(home.path, "hush") });
  hidden.play("hello").save();
  home.configure(`private: [${JSON.stringify(hidden.cwd)}]`);
  await send(home, one);
  await send(home, other, { OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });

  const [root] = treeOf(one.spans);
  expect(Object.values(root)).toEqual([
    [{ design: ["chat"] }, { build: ["chat", { "invoke_agent tester": ["chat"] }, "chat"] }],
  ]);
  const [{ startedAt, endedAt }] = (await home.replay()).runs;
  expect(one.spans[0]).toMatchObject({ from: startedAt, to: endedAt, "escouade.project": "shop" });
  expect(other.spans).toEqual(one.spans);
  expect([one, other].map(({ requests: [{ url, headers }] }) => `${url} ${headers["content-type"]}`)).toEqual([
    "/v1/traces application/x-protobuf",
    "/v1/traces application/json",
  ]);
  const words = [session.id, hidden.id, "hush", "confidential", home.path];
  expect(words.filter((word) => one.requests[0].body.includes(word))).toEqual([session.id]);
});

test("work outside any workflow has its piece, its rounds and each delivery, once", async () => {
  const home = new Home({});
  const receiver = await collector();
  const named = await collector();
  const shell = (command) => session.ask("Bash", { command }).result();
  const session = home.session({ branch: "gift" }).type("add gift cards").write("gift.js").reply();
  shell("git commit -m 'Confidential cards'").reply();
  session.type("it is still broken").write("gift.js").reply().save();
  await send(home, receiver);
  session.type("the tests fail").write("gift.js");
  shell("git push").reply().save();
  await send(home, receiver);

  const { spans } = receiver;
  const { work, causes, totals } = await home.replay();
  const root = spans.find(({ name }) => name === "work");
  expect(spans.filter(isOfWork).map(({ name, parent }) => [name, parent])).toEqual([
    ["work", undefined],
    ...["rework correction", "delivered committed", "rework check", "delivered pushed"].map((name) => [name, root.id]),
  ]);
  expect(root).toMatchObject({ "escouade.work.id": work[0].id, "escouade.work.name": "gift" });
  const costWith = (name, value) =>
    sumOf(
      spans.filter((span) => span[name] === value),
      "escouade.cost.usd",
    );
  expect(causes).toHaveLength(2);
  for (const { cause, costUsd } of causes) expect(costWith("escouade.rework.cause", cause)).toBeCloseTo(costUsd, 6);
  expect(costWith("escouade.rework", true)).toBeCloseTo(totals.reworkUsd, 6);
  expect(costWith("escouade.work.id", work[0].id)).toBeCloseTo(totals.costUsd, 6);
  expect(JSON.stringify(spans)).not.toContain("Confidential");

  home.configure("sharing: { excerpts: true }");
  expect((await send(home, receiver)).stdout).toContain("nothing new");
  await send(home, named);
  expect(named.spans.find(({ name }) => name === "work")["escouade.work.name"]).toBe("Confidential cards");
});

test("a later export sends what is new, and what a request has gained", async () => {
  const home = new Home();
  const receiver = await collector();
  const session = home.session().type("/design");
  session.reply("Half", { id: "msg_long", tokens: { output: 10 }, stop: null }).save();
  await send(home, receiver);
  const first = receiver.spans.splice(0);
  session
    .reply("Whole", { id: "msg_long", tokens: { output: 70 } })
    .play("/build")
    .save();
  await send(home, receiver);
  expect(names(receiver)).toEqual(["build", "chat", "chat"]);
  expect(receiver.spans[1]).toMatchObject({
    "gen_ai.provider.name": "anthropic",
    "gen_ai.usage.output_tokens": 60,
    "escouade.requests": 0,
  });
  expect(tokensOf([...first, ...receiver.spans])).toEqual((await home.replay()).totals.tokens);
});

test("a fork whose parent is forgotten does not send the copied requests again", async () => {
  const home = new Home();
  const receiver = await collector();
  const parent = home.session().play("/design", "/build").save();
  const fork = parent.fork().play("/check").save();
  await send(home, receiver);
  const { totals } = await home.replay();
  await home.start(["forget", parent.id, "--yes"]);
  fork.play("/build").save();
  await send(home, receiver);
  expect(tokensOf(receiver.spans).output).toBe(totals.tokens.output + 100);
  expect((await send(home, { url: `${receiver.url}?tenant=other` })).stdout).toMatch(/^Sent /);
});

test("requests that replace a sum which was sent add only what it lacked", () => {
  const tokens = (output) => ({ input: 0, output, cacheRead: 0, cacheWrite: 0 });
  const request = (id) => ({ id, usage: { session: "one", tokens: tokens(60), usd: 6 } });
  const receipts = { has: (id) => id === "sum", usageOf: () => [{ request: "sum", ...tokens(100) }] };
  expect(owed([request("a"), request("b")], receipts).map(({ usage }) => [usage.tokens.output, usage.usd])).toEqual([
    [20, 2],
    [0, 0],
  ]);
});

test("a collector that refuses, is busy or is away loses nothing, and no password is shown", async () => {
  const home = new Home();
  const receiver = await collector(401, 200, 503);
  const gone = await collector();
  home.session().play("/design").save();
  const long = home.session().type("hello");
  for (let count = 0; count < 600; count++) long.reply();
  long.save();
  const withPassword = ({ url }) => ({ url: url.replace("//", "//me:hunter2@") });
  const hasty = { OTEL_EXPORTER_OTLP_TIMEOUT: "900" };
  await gone.close();
  const failures = [
    await send(home, withPassword(receiver)),
    await send(home, withPassword(receiver), hasty),
    await send(home, withPassword(gone), hasty),
    await send(home, { url: "grpc://me:hunter2@127.0.0.1" }),
  ];
  expect(failures).toMatchObject([
    { status: 1, stderr: expect.stringContaining("answered 401") },
    { status: 1, stderr: expect.stringContaining("is busy") },
    { status: 1, stderr: expect.stringContaining("ECONNREFUSED") },
    { status: 2, stderr: expect.stringContaining("OTLP/HTTP") },
  ]);
  const credentials = btoa("me:hunter2");
  expect(receiver.requests[0].headers.authorization).toBe(`Basic ${credentials}`);
  expect(JSON.stringify(failures)).not.toMatch(new RegExp(`hunter2|${credentials}`));

  receiver.statuses.push(429, 503);
  expect((await send(home, receiver)).status).toBe(0);
  const { totals } = await home.replay();
  expect([tokensOf(receiver.spans), sumOf(receiver.spans, "escouade.requests")]).toEqual([totals.tokens, 601]);
});

test("spans that the collector rejects are reported", async () => {
  const home = new Home();
  const receiver = await collector();
  home.session().play("/design").save();
  receiver.answer = JSON.stringify({ partialSuccess: { rejectedSpans: "2" } });
  const { stderr } = await send(home, receiver, { OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
  expect(stderr).toContain("rejected some spans");
});

test("following sends a stay once it is left, outlasts a refusal, and keeps a second export out", async () => {
  const home = new Home();
  const receiver = await collector(500);
  const session = home.session({ at: Date.now() - MINUTE });
  session.play("/design").save();
  const following = send(home, receiver, {}, "--follow");
  onTestFinished(() => void following.child.kill("SIGKILL"));
  const arrived = (expected) => expect.poll(() => names(receiver), { timeout: 30_000 }).toEqual(expected);
  await arrived(["chat"]);
  expect((await send(home, receiver)).stderr).toContain("Another export is sending");
  session.play("/build").save();
  await arrived(["chat", "design", "chat"]);
  following.child.kill();
  expect(await following).toMatchObject({ status: 0, stderr: expect.stringContaining("answered 500") });
  await send(home, receiver);
  expect(names(receiver).slice(3)).toEqual([expect.stringMatching(/^invoke_workflow /), "build"]);
});
