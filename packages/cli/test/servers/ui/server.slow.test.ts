import { chmodSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { Home, MINUTE } from "../../../../engine/test/support/home.ts";
import { soon } from "../../support/agent-home.ts";
import { served } from "../../support/served-ui.ts";

const PATHS = ["/", "/api/overview", "/api/board", "/api/project?id=x", "/api/subject?id=x", "/api/events", "/nothing"];

test("everything needs the token, the server's own Host and no other site's Origin", async () => {
  const { url, token, bearer, ask, act } = await served(new Home());
  expect(url.hostname).toBe("127.0.0.1");
  const page = await ask(url.pathname + url.search, {});
  expect(page.status).toBe(200);
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'sha256-[^ ]+';.*frame-anc/);
  expect(page.body).not.toContain(token);
  const Cookie = `escouade-${url.port}=${token}`;
  expect(page.headers["set-cookie"]).toBeUndefined();

  const refused = [
    [401, {}],
    [401, { Authorization: "Bearer é" }],
    [401, { Cookie }],
    [403, { ...bearer, Host: `shop.test:${url.port}` }],
    [403, { ...bearer, Host: "localhost:1" }],
    [403, { ...bearer, Origin: "https://shop.test" }],
    [403, { ...bearer, Origin: "http://127.0.0.1:1" }],
    [403, { ...bearer, Origin: "null" }],
    [403, { ...bearer, "Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script" }],
  ];
  for (const [status, headers] of refused) {
    const answers = [...(await Promise.all(PATHS.map((path) => ask(path, headers)))), await act({}, headers)];
    expect([headers, ...answers.map((answer) => answer.status)]).toEqual([headers, ...answers.map(() => status)]);
  }

  const clicked = { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document" };
  expect(await ask(`/?token=${token}`, clicked)).toMatchObject({ status: 200 });
  expect(await ask("/", clicked)).toMatchObject({ status: 403 });
  expect(await ask("/", { ...bearer, Host: `localhost:${url.port}` })).toMatchObject({ status: 200 });
  expect(await ask(`/api/board?token=${token}`, {})).toMatchObject({ status: 200, agents: [] });
  const cancel = { type: "cancel agent", agent: "x" };
  expect(await act(cancel, { Cookie })).toMatchObject({ status: 401 });
  expect(await act(cancel, { ...bearer, Origin: url.origin })).toMatchObject({ status: 404 });
});

test("a bad request gets its reason, and the server goes on", async () => {
  const { bearer, ask, act, get } = await served(new Home());
  const json = { ...bearer, "Content-Type": "application/json" };
  const long = JSON.stringify("x".repeat(17_000));
  const answers = [
    [404, /path/, await ask("//shop.test/../page.js")],
    [404, /No project/, await ask("/api/project?id=x")],
    [404, /No piece of work/, await ask("/api/subject?id=%E0")],
    [400, /id/, await ask("/api/subject")],
    [400, /limit/, await ask("/api/project?id=x&limit=-1")],
    [405, /POST/, await ask("/api/act")],
    [415, /json/, await ask("/api/act", bearer, "{}")],
    [413, /at most/, await ask("/api/act", json, long)],
    [413, /at most/, await ask("/api/act", { ...json, "Transfer-Encoding": "chunked" }, long)],
    [400, /not an act/, await ask("/api/act", json, "{")],
    [400, /granted/, await act({ type: "answer gate", agent: "a", gate: "g1", granted: "no" })],
  ];
  for (const [status, words, answer] of answers)
    expect(answer).toMatchObject({ status, error: expect.stringMatching(words) });
  expect((await get("overview")).projects).toMatchObject([{ name: "shop", sessions: 0, weeks: [] }]);
});

test("the address outlasts a restart, until the token is replaced", async () => {
  const home = new Home();
  const first = await served(home);
  const port = ["--port", first.url.port];
  const file = join(home.data, "ui-token");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await home.start(["ui", ...port])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/taken.*--port/),
  });
  await first.events();
  expect(await first.stop()).toEqual({ status: 0, stdout: `{"url":"${first.url}"}\n`, stderr: "" });

  const second = await served(home, port);
  expect(second.url.href).toBe(first.url.href);
  await second.stop();
  const third = await served(home, [...port, "--new-token"]);
  expect([(await first.ask("/")).status, (await third.ask("/")).status]).toEqual([401, 200]);
  chmodSync(file, 0o644);
  expect((await served(home)).token).not.toBe(third.token);
  const onceInACookie = "a".repeat(32);
  putAll(home.data, { "ui-token": onceInACookie });
  expect((await served(home)).token).not.toBe(onceInACookie);

  expect(home.escouade(["ui", "--port", "70000"]).status).toBe(2);
  const asAgent = home.json(["ui", "--port", "0"], { env: { ESCOUADE_AGENT_ID: "a1" }, timeout: 20_000 });
  expect(asAgent.error).toMatch(/An agent that Escouade runs cannot/);
});

test("the page has the commands' figures, and hears when they change", async () => {
  const home = new Home();
  const session = home.session({ at: Date.now() - 2 * MINUTE });
  session.play("/scope gift wrapping", "/design", "/build", "/check").save();
  const { get, events } = await served(home);
  const heard = await events();
  const { here } = await get("overview");
  expect((await get(`project?id=${here}`)).work).toMatchObject([{ kind: "work", name: "gift wrapping", rounds: [] }]);

  session.play("/build").save();
  await soon(() => heard("board").at(-1)?.agents[0].workflow.step).toBe("build");
  await soon(() => heard("changed").length).toBeGreaterThan(0);
  const { totals, runs, work } = home.json(["replay"]);
  const figures = { costUsd: totals.costUsd, reworkUsd: totals.reworkUsd };
  expect(heard("board").at(-1).agents).toMatchObject([{ projectId: here, subject: runs[0].id }]);
  expect(await get(`project?id=${here}`)).toMatchObject({
    project: figures,
    work: [{ ...figures, rounds: [{ cause: "return" }] }],
  });
  expect(await get(`project?id=${here}&limit=0`)).toMatchObject({ work: [], moreWork: 1 });
  for (const id of [work[0].id, runs[0].id, session.id, here])
    expect((await get(`subject?id=${id}`)).postmortem).toMatchObject(
      home.json(["replay", ...(id === here ? [] : [id])]),
    );
});

test("a run or a piece is the same as in a replay, even where its own sessions alone would make another", async () => {
  const home = new Home();
  const at = (minutes) => home.session({ at: Date.now() - 100 * MINUTE + minutes * MINUTE });
  at(0).play("/commit").save();
  at(10).play("/scope gift wrapping").save();
  at(20).play("/scope export the orders").save();
  // Without the session before it, this one's first stay would join the first run.
  const late = at(30).play("/build", "/scope print the labels").save();
  at(40).play("/design gift wrapping").save();
  const { get } = await served(home);
  const listed = await get(`project?id=${(await get("overview")).here}`);
  expect(listed.runs).toHaveLength(3);
  const gifts = listed.runs.find(({ name }) => name === "gift wrapping").id;
  const joined = home.json(["run", "join", gifts, listed.runs[0].id]);
  expect(joined.error).toBeUndefined();
  const { runs, work, sessions } = home.json(["replay"]);
  for (const { id } of [...runs, ...work, late, sessions[0]])
    expect((await get(`subject?id=${id}`)).postmortem).toMatchObject(home.json(["replay", id]));
});

test("a private project is shown from inside it or with --private, and goes as soon as it is made private", async () => {
  const home = new Home();
  const secret = putAll(join(home.path, "vault"), SHOP);
  const session = home.session({ cwd: secret, at: Date.now() - MINUTE });
  session.play("/scope the merger").save();
  const { ask, get, act } = await served(home);
  const { id } = (await get("overview")).projects.find(({ name }) => name === "vault");
  const [run] = (await get(`project?id=${id}`)).work;
  expect((await get(`subject?id=${run.id}`)).subject.name).toBe("the merger");

  home.escouade(["project", "private"], { cwd: secret });
  await soon(async () => (await ask("/api/board")).body + (await ask("/api/overview")).body).not.toContain("vault");
  expect(await get(`project?id=${id}`)).toEqual(await get("project?id=none"));
  for (const one of [id, run.id, session.id]) expect(await get(`subject?id=${one}`)).toEqual(await get("subject?id=0"));
  const removal = { type: "correct workflow", project: id, workflow: "scope", edit: "remove", step: "design" };
  expect(await act(removal)).toMatchObject({ status: 404 });

  for (const args of [["--private"], ["--project", secret]])
    expect((await (await served(home, ["--port", "0", ...args])).get(`project?id=${id}`)).work).toEqual([run]);
});

test("the demo says what it is, opens all its work, changes nothing and leaves nothing", async () => {
  const home = new Home();
  const { ask, get, act, stop } = await served(home, ["--demo"]);
  expect((await ask("/")).body).toContain('"isDemo":true');
  const { here } = await get("overview");
  const { project, work } = await get(`project?id=${here}`);
  expect(work.length).toBeGreaterThan(0);
  for (const { kind, id } of work) expect((await get(`subject?id=${id}`)).subject).toMatchObject({ kind, id });
  expect(await act({ type: "cancel agent", agent: "x" })).toMatchObject({
    status: 403,
    error: expect.stringContaining("demo"),
  });
  expect(await stop()).toMatchObject({ status: 0, stderr: "" });
  expect([project.path, home.data].filter((path) => existsSync(path))).toEqual([]);
});
