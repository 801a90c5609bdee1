// The page in a real browser, against the real `escouade ui` and the file of `replay --html`.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { put } from "../../../test/support/scratch.ts";
import { AgentHome, script, soon } from "../../cli/test/support/agent-home.ts";
import { served } from "../../cli/test/support/served-ui.ts";
import { DAY, Home, MINUTE } from "../../engine/test/support/home.ts";
import { shippedWork } from "../../engine/test/support/shipped-work.ts";
import { button, faultsOf, follow, launch, panel, textOf } from "./browser.ts";

const HOSTILE = "</script><img src=x onerror=alert(1)>";
/** At the model's list price, a million tokens out are $15. */
const THREE_DOLLARS = { tokens: { input: 0, output: 200_000, cacheRead: 0 } };

let browser;
beforeAll(async () => void (browser = await launch()), 60_000);
afterAll(() => browser?.close());

/** Ten stays of $3 from 09:00 on 2 March, with three returns of two allowed, and two days of waiting before the first. */
function shop() {
  const home = new Home();
  const session = home.session();
  const stay = (prompt) =>
    session
      .type(prompt)
      .wait(MINUTE - 2000)
      .reply("Done.", THREE_DOLLARS);
  for (const prompt of ["/scope gift wrap", "/design", "/build", "/check"]) stay(prompt);
  session.wait(2 * DAY);
  for (const prompt of ["/build", "/check", "/build", "/check", "/build", "/check"]) stay(prompt);
  session.save();
  return { home, stay };
}

const instant = (page) => page.getByRole("group", { name: "At this instant" });
const graph = (page) => page.getByRole("group", { name: /^Graph of/ });
const slider = (page) => page.getByRole("slider", { name: "Instant" });
const figures = (page) => page.locator(".figures");

async function openRun(ui, options) {
  const { here } = await ui.get("overview");
  const [{ id }] = (await ui.get(`project?id=${here}`)).work;
  const page = await browser.open(`${ui.url}#/work/${id}`, options);
  await slider(page).waitFor();
  return page;
}

test("each view of the demo is reached by its links, and is sound", async () => {
  const page = await browser.open((await served(new Home(), ["--demo"])).url);
  await textOf(page.getByRole("banner")).toContain("Scripted demo");
  await textOf(panel(page, "Needs you")).toContain("Has asked a question");
  await textOf(panel(page, "Cost by week")).toContain("Rework");
  expect(await page.getByRole("heading", { level: 2 }).first().innerText()).toBe("Needs you");
  expect(await faultsOf(page)).toEqual([]);

  await follow(panel(page, "Projects"), "shop");
  await textOf(panel(page, "Findings")).toContain("Broken rule");
  expect(await faultsOf(page)).toEqual([]);

  await follow(page, "Details and corrections");
  await textOf(panel(page, "Returns")).toContain("check → build");
  await textOf(graph(page).locator(".occupied")).toMatch(/^build .* Session \w{8}$/);
  expect(await faultsOf(page)).toEqual([]);

  await follow(page, "retry failed payments");
  await textOf(page.getByRole("group", { name: "Lanes" })).toContain("reviewer ×4");
  await page
    .getByText(/^Evidence/)
    .first()
    .click();
  await textOf(panel(page, "Findings")).toMatch(/\.jsonl:\d+/);
  await textOf(panel(page, "Critical path")).toContain("person");
  expect(await faultsOf(page)).toEqual([]);

  await follow(page, "shop");
  await follow(page, "order-export");
  await textOf(panel(page, "Roster")).toMatch(/mason .* charter v1 retired .* mason .* charter v2/);
  await textOf(panel(page, "Rotations")).toContain("2 strikes");
  await textOf(panel(page, "Tasks")).toContain("Write orders as CSV");
  await textOf(panel(page, "Gates")).toContain("approved");
  await textOf(panel(page, "Messages")).toContain("mason → scribe");
  await textOf(panel(page, "Charters").locator("ins")).toContain("implementer v2");
  await textOf(panel(page, "Charters").locator("del")).toContain("implementer v1");
  await textOf(figures(page)).toContain("Coordination");
  expect(await faultsOf(page)).toEqual([]);

  await page.goBack();
  await follow(page, "gift-cards");
  await textOf(panel(page, "Waves").locator(".holder").first()).toMatch(/^B .* Held the barrier/);
  expect(await faultsOf(page)).toEqual([]);
}, 180_000);

test("a project lists its pieces of work, and one opens with its rounds", async () => {
  const page = await browser.open((await served(shippedWork().home)).url);
  await follow(panel(page, "Projects"), "shop");
  await textOf(figures(page)).toContain("Rework $12.00 44% of the cost");
  await textOf(panel(page, "Rework came from")).toMatch(/Inferred .* Reviews 1 .* \$6\.00/);
  await textOf(panel(page, "Work")).toMatch(
    /gift cards .* PR 204 merged \$12\.00 \$12\.00 1 review, 1 failed check, 1 correction/,
  );
  await textOf(panel(page, "Cost by week")).toContain("44%");

  await follow(page, "gift cards");
  await textOf(panel(page, "Rounds")).toMatch(/first try .* \$12\.00 1\. review .* review comments\. 3 .* \$6\.00/);
  // Its second session went on to other work, which is not counted.
  await textOf(instant(page)).toMatch(/Round correction .*Spent so far \$24\.00 \$12\.00 of it rework/);
  expect(await faultsOf(page)).toEqual([]);

  await panel(page, "Sessions").getByRole("link").last().click();
  await textOf(panel(page, "Work")).toMatch(/gift cards 1 review, .* fix\/totals no commit seen/);
});

test("a run is replayed from the keyboard, and its instant can be bookmarked", async () => {
  const page = await openRun(await served(shop().home));
  await textOf(figures(page)).toMatch(/Cost \$30\.00 .* Rework \$18\.00 60% of the cost Elapsed 2 d 0 h .* Returns 3/);
  await textOf(graph(page)).toMatch(/build \$12\.00 4 stays.*3 of 2, over max \$18\.00 rework/);
  await textOf(instant(page)).toContain("Step check rework Spent so far $30.00 $18.00 of it rework");

  await slider(page).press("Home");
  await textOf(instant(page)).toContain("Step scope Spent so far $0.00");
  await page.keyboard.press("Shift+Tab");
  for (let events = 0; events < 4; events++) await page.keyboard.press("Enter");
  const firstReturn = "Step ↩ build return 1 of 2 · the verdict is FAIL Spent so far $12.00 Agents";
  await textOf(instant(page)).toContain(firstReturn);
  await soon(() => page.url()).toContain("?at=2026-03-04T09:04:01.000Z");
  await page.reload();
  await textOf(instant(page)).toContain(firstReturn);

  // Four of the ten minutes of work come before the wait, which is nearly all of the elapsed time.
  expect(Number(await slider(page).inputValue())).toBeCloseTo(425, -1);
  await page.getByLabel("Fold long waits").press("Space");
  await soon(() => slider(page).inputValue()).toBe("998");
  await page.keyboard.press("Space");

  await button(page, "Play").press("Enter");
  await textOf(instant(page)).toMatch(/Spent so far \$(?:1[58]|2\d)\.00/);
  await button(page, "Pause").press("Enter");
  await follow(
    panel(page, "Findings").getByRole("listitem").filter({ hasText: "Broken rule" }),
    "Show on the timeline",
  );
  await textOf(instant(page)).toContain("return 3 of 2, over the maximum");

  const lanes = page.getByRole("group", { name: "Lanes" });
  const picture = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const whole = await picture();
  for (let times = 0; times < 3; times++) await button(page, "Zoom in").press("Enter");
  await soon(() => lanes.evaluate(({ scrollLeft, clientWidth }) => scrollLeft / clientWidth)).toBeGreaterThan(4);
  expect(await page.locator(".playhead").count()).toBe(1);
  const zoomed = await picture();
  expect(zoomed).not.toBe(whole);
  await lanes.press("ArrowLeft");
  await soon(picture).not.toBe(zoomed);

  await button(page, "Dark theme").press("Enter");
  await page.reload();
  await button(page, "Light theme").waitFor();
  expect(await page.evaluate("getComputedStyle(document.documentElement).colorScheme")).toBe("dark");
});

test("of many lanes, only those in view are drawn", async () => {
  const home = new Home();
  const session = home.session().type("/scope");
  for (let index = 0; index < 100; index++) session.agent(`role-${index}`);
  session.reply().save();
  const page = await openRun(await served(home));
  const lanes = page.getByRole("group", { name: "Lanes" });
  await textOf(lanes).toContain("role-0 ");
  await lanes.press("End");
  await textOf(lanes).toContain("role-99");
  expect(await page.locator(".lane").count()).toBeLessThan(20);
});

test("a change keeps the focus and the scroll, and a lost connection shows and comes back", async () => {
  const { home, stay } = shop();
  const first = await served(home);
  const page = await openRun(first, { expected: /^Failed to load resource/ });
  const link = panel(page, "Stays").getByRole("link").last();
  const focused = await link.elementHandle();
  await link.focus();
  const top = () =>
    focused.evaluate(
      (element) => element === document.activeElement && scrollY > 0 && Math.round(element.getBoundingClientRect().top),
    );
  const before = await top();
  expect(before).toBeGreaterThan(0);
  stay("/build").save();
  await textOf(figures(page)).toContain("Cost $33.00");
  // A page scrolls by whole pixels, and a row is a fraction of one high.
  expect([before - 1, before, before + 1]).toContain(await top());

  await first.stop();
  await textOf(page.getByRole("alert")).toContain("The connection is lost");
  await textOf(figures(page)).toContain("Cost $33.00");
  stay("/check").save();
  const second = await served(home, ["--port", first.url.port]);
  await textOf(figures(page)).toContain("Cost $36.00");
  expect(await page.getByRole("alert").count()).toBe(0);

  await second.stop();
  await served(home, ["--port", first.url.port, "--new-token"]);
  await textOf(page.getByRole("alert")).toContain("Open the one that escouade ui printed");
});

test("it says when there is nothing yet, or no such thing", async () => {
  const page = await browser.open((await served(new Home())).url, { expected: /status of 404/ });
  await textOf(page.getByRole("main")).toMatch(/Nobody needs you.*No session yet/);
  await page.evaluate("location.hash = '#/work/nothing-of-the-kind'");
  await textOf(page.getByRole("alert")).toMatch(/could not be shown No piece of work, run, session, squad or plan/);
  expect(await faultsOf(page)).toEqual([]);
  await page.evaluate("location.hash = '#/%zz'");
  await textOf(page.getByRole("main")).toContain("There is no such page");
});

test("it approves, denies, and asks before it cancels", async () => {
  const crew = new AgentHome();
  const commands = [`git push '${HOSTILE}'`, "git commit -m x", "npm publish"];
  const agent = await crew.spawn(script(...commands.map((propose) => ({ propose }))), { shell: true, role: "mason" });
  const page = await browser.open((await served(crew)).url);
  const waiting = panel(page, "Needs you");
  await textOf(waiting).toContain(commands[0]);
  await waiting.getByRole("button", { name: "Approve", disabled: false }).press("Enter");
  await textOf(page.getByRole("status")).toContain("Approved");
  await textOf(waiting).toContain(commands[1]);
  await waiting.getByRole("button", { name: "Deny", disabled: false }).click();
  await textOf(waiting).toContain(commands[2]);

  const cancel = waiting.getByRole("button", { name: /^Cancel mason/ });
  await cancel.press("Enter");
  expect(await faultsOf(page)).toEqual([]);
  // The focus is on the harmless answer.
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await crew.check(agent)).toMatchObject({ status: "waiting" });
  await cancel.press("Enter");
  await button(page, "Cancel the agent").click();
  await textOf(page.getByRole("main")).toContain("Nobody needs you");
  await soon(() => crew.check(agent)).toMatchObject({ status: "canceled" });
  expect(crew.heard("answer")).toEqual(["allow_once", "reject_once", "cancelled"]);
});

test("a second click approves neither the agent's next gate nor another's, and a long command is whole", async () => {
  const crew = new AgentHome();
  const long = `git commit -m '${"and more ".repeat(200)}' && git push --force`;
  await crew.spawn(script({ propose: "git push one" }, { propose: long }), { shell: true, role: "mason" });
  await crew.spawn(script({ propose: "git push two" }, { propose: long }), { shell: true, role: "scribe" });
  const page = await browser.open((await served(crew)).url);
  const waiting = panel(page, "Needs you");
  const ready = waiting.getByRole("button", { name: "Approve", disabled: false });
  await expect.poll(() => ready.count(), { timeout: 20_000 }).toBe(2);
  // The page's time stands still, so that a slow machine does not make a later click a considered one.
  await page.evaluate("{ const now = performance.now(); performance.now = () => now; }");
  await ready.first().click();
  await textOf(waiting).toContain(long);
  await button(waiting, "Approve").evaluateAll((buttons) => buttons.forEach((one) => one.click()));

  await page.evaluate("delete performance.now");
  await expect.poll(() => ready.count(), { timeout: 20_000 }).toBe(2);
  expect(crew.heard("answer")).toEqual(["allow_once"]);
});

test("no other port receives the token, and the page opens again with or without it", async () => {
  const { url, token } = await served(new Home());
  const heard = [];
  const other = createServer((request, response) => response.end(String(heard.push(request.headers))));
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => other.close().closeAllConnections());
  const page = await browser.open(url, { expected: /status of 401/ });
  await textOf(page.getByRole("main")).toContain("Nobody needs you");
  const tab = await page.context().newPage();
  await tab.goto(url.href);
  await tab.evaluate(`location.href = "http://127.0.0.1:${other.address().port}/"`);
  await soon(() => heard.length).toBeGreaterThan(0);
  expect([heard[0].cookie, JSON.stringify(heard).includes(token)]).toEqual([undefined, false]);
  await tab.close();

  await page.reload();
  await textOf(page.getByRole("main")).toContain("Nobody needs you");
  await page.goto(`${url.origin}/#/%zz`, { waitUntil: "commit" });
  await page.getByText("There is no such page").waitFor();
  const stranger = await browser.open(url.origin, { expected: /status of 401/ });
  await textOf(stranger.locator("body")).toContain("The token is missing");
});

test("it answers a squad's gate in the squad's own view", async () => {
  const crew = new AgentHome();
  const task = { id: "T1", title: HOSTILE, produces: ["src/a.txt"], check: "true" };
  const teammates = [{ name: "mason", archetype: "implementer", owns: ["src/**"], tasks: [task] }];
  const terms = { harness: "loading", exit: [{ check: "true" }], gates: [{ person: "git push" }] };
  const cues = [
    { name: "forge", on: "Draft the charter", steps: [{ say: `## Purpose\n${HOSTILE}` }] },
    { on: "Task T1", steps: [{ propose: "git push" }, { propose: "git push --tags" }] },
  ];
  put(join(crew.path, "cues.json"), JSON.stringify(cues));
  put(join(crew.project, "mission.yml"), JSON.stringify({ name: "release", objective: HOSTILE, ...terms, teammates }));
  crew.git("init", "--quiet");
  expect(crew.json(["squad", "stand-up", "mission.yml", "--force"])).toMatchObject({ phase: "run" });
  const page = await browser.open((await served(crew)).url);
  await follow(panel(page, "Needs you"), "mason");
  await textOf(panel(page, "Tasks")).toContain(HOSTILE);
  await button(panel(page, "Gates"), "Deny").click();
  await textOf(panel(page, "Gates")).toContain("answered by the person denied");
  await soon(() => crew.heard("answer")).toEqual(["reject_once"]);
  expect(await page.locator("img").count()).toBe(0);
  await crew.start(["squad", "dissolve", "--abort"]);
}, 120_000);

test("it corrects a workflow, and says why when it cannot", async () => {
  const { home } = shop();
  const page = await openRun(await served(home), { expected: /status of 4\d\d/ });
  await follow(page, "Over all its runs");
  const form = (name) => page.getByRole("form", { name });
  const choose = (name, field, label) => form(name).getByLabel(field, { exact: true }).selectOption({ label });
  const enter = async (field, text) => {
    await field.fill(text);
    await field.press("Enter");
  };

  await enter(form("Limit a return").getByRole("spinbutton"), "3");
  await textOf(graph(page)).toContain("3 of 3 allowed");
  await choose("Rename a step", "Step", "build");
  await enter(page.getByLabel("New name"), "check");
  await textOf(page.getByRole("status")).toMatch(/^Not done\..*check/);
  await enter(page.getByLabel("New name"), HOSTILE);
  await textOf(graph(page)).toContain(`${HOSTILE} $12.00`);
  await choose("Declare a way", "From", "check");
  await button(page, "Declare").click();
  await textOf(panel(page, "Returns")).toContain("check → scope");
  await choose("Remove a step", "Step", "design");
  await button(page, "Remove…").click();
  await button(page, "Remove the step").click();
  await textOf(graph(page).locator(".step > b")).toBe(`scope ${HOSTILE} check`);
  expect(home.json(["workflows"]).workflows[0].steps.map(({ name }) => name)).toEqual(["scope", HOSTILE, "check"]);
  expect(await page.locator("img").count()).toBe(0);
});

test("the HTML file works from disk, keeps names as text, and links only to itself", async () => {
  const { home } = shop();
  home.escouade(["workflows", "rename", "build", HOSTILE]);
  const fileOf = (...args) => {
    const file = join(home.path, `${args.length}.html`);
    expect(home.escouade(["replay", ...args, "--html", file]).status).toBe(0);
    return pathToFileURL(file).href;
  };
  const [{ id }] = home.json(["replay"]).runs;
  const page = await browser.open(`${fileOf(id)}#/?at=2026-03-02T09:02:30Z`, { offline: true });
  await textOf(instant(page)).toContain(`Step ${HOSTILE} Spent so far $6.00`);
  await slider(page).press("End");
  await textOf(instant(page)).toContain("Spent so far $30.00");
  await textOf(panel(page, "Findings")).toContain(HOSTILE);
  const links = await page.getByRole("link").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(new Set(links.map((link) => link.split("=")[0]))).toEqual(new Set(["#/?at"]));
  expect(await page.locator("img, form").count()).toBe(0);
  expect(await faultsOf(page)).toEqual([]);

  const project = await browser.open(fileOf(), { offline: true });
  await textOf(panel(project, "Runs")).toMatch(/gift wrap .* \$30\.00 \$18\.00/);
  await textOf(panel(project, "Cost by week")).toContain("60%");
  expect(await project.getByRole("link").count()).toBe(0);
});
