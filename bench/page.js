// The page in Chromium: a long history shown, and a long run scrolled and replayed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { writeOldSessions, writeSession } from "./live.js";
import { local, median } from "./measure.js";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
/** `--mb` scales the case, to try it out. */
const FULL = { mb: 500, sessions: 10_000, stays: 2000 };
const HOUR = 3_600_000;
const FRAMES = 180;

async function timeOf(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

async function withServer(home, cwd, use) {
  const child = spawn(process.execPath, [local("../bin/escouade.cjs"), "ui", "--port", "0", "--json"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  try {
    const { url } = JSON.parse((await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next()).value);
    const headers = { Authorization: `Bearer ${new URL(url).searchParams.get("token")}`, Connection: "close" };
    const get = async (path) => {
      const response = await fetch(new URL(`api/${path}`, url), { headers });
      assert.equal(response.status, 200);
      return response.json();
    };
    return await use(url, get);
  } finally {
    child.kill();
    await closed;
  }
}

/** In the page. It moves a slider or scrolls a box from end to end, a little at each frame. */
async function framesPerSecond(element, frames) {
  const room = element.scrollHeight - element.clientHeight;
  const isSlider = element.type === "range";
  if (!isSlider && room === 0) throw new Error("The lanes do not scroll. Give a larger --mb.");
  const start = performance.now();
  for (let frame = 1; frame <= frames; frame++) {
    if (isSlider) {
      element.valueAsNumber = (element.max * frame) / frames;
      element.dispatchEvent(new Event("input", { bubbles: true }));
    } else element.scrollTo(0, (room * frame) / frames);
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - start);
}

export async function page({ home, mb, rounds }) {
  if (!existsSync(CHROMIUM)) return { title: `Page: skipped, since there is no ${CHROMIUM}.`, results: [] };
  const [sessions, stays] = [FULL.sessions, FULL.stays].map((size) => 10 * Math.ceil((size * mb) / FULL.mb / 10));
  const cwd = writeOldSessions(home, sessions - stays / 10);
  // One run, carried on by a new session every ten stays.
  for (let n = 0; n < stays / 10; n++) {
    const steps = Array.from({ length: 10 }, (_, step) => (n + step === 0 ? "scope" : step % 2 ? "build" : "check"));
    writeSession(home, join(home, "project-1"), Date.now() - 2 * HOUR + n * 6000, 4, steps);
  }
  // The first read is another case's subject.
  const run = await withServer(home, cwd, async (_, get) => {
    const { projects } = await get("overview");
    assert.equal(
      projects.reduce((sum, project) => sum + project.sessions, 0),
      sessions,
    );
    const [{ id }] = (await get(`project?id=${projects.find(({ name }) => name === "project-1").id}`)).work;
    assert.equal((await get(`subject?id=${id}`)).postmortem.runs[0].stays.length, stays);
    return id;
  });

  const browser = await chromium.launch({ executablePath: CHROMIUM, env: { PATH: process.env.PATH, HOME: home } });
  const round = async (url, get) => {
    const started = await timeOf(() => get("board"));
    const tab = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const shown = await timeOf(async () => {
      await Promise.all([tab.waitForResponse(/api\/overview/), tab.goto(url)]);
      await tab
        .getByRole("link", { name: basename(cwd) })
        .first()
        .waitFor();
    });
    const { here } = await get("overview");
    const project = await timeOf(() => get(`project?id=${here}`));
    const opened = await timeOf(async () => {
      await tab.goto(`${url}#/work/${run}`);
      await tab.getByRole("slider").waitFor();
    });
    const lanes = tab.getByRole("group", { name: "Lanes" });
    await lanes.scrollIntoViewIfNeeded();
    const scrolled = await lanes.evaluate(framesPerSecond, FRAMES);
    const replayed = await tab.getByRole("slider").evaluate(framesPerSecond, FRAMES);
    await tab.close();
    return { started, shown, project, opened, scrolled, replayed };
  };
  const all = [];
  try {
    while (all.length < rounds) all.push(await withServer(home, cwd, round));
  } finally {
    await browser.close();
  }

  const of = (key) => median(all.map((one) => one[key]));
  return {
    title: `The page, with ${sessions} sessions and a run of ${stays} stays. Each round has a new server.`,
    results: [
      { name: "The server's first look", value: of("started"), unit: " ms" },
      { name: "The history shows", value: of("shown"), unit: " ms", max: 1000 },
      { name: "The largest project is answered", value: of("project"), unit: " ms" },
      { name: "The run shows", value: of("opened"), unit: " ms" },
      { name: "Scrolling it", value: of("scrolled"), unit: " frames a second", min: 30 },
      { name: "Replaying it", value: of("replayed"), unit: " frames a second", min: 30 },
    ],
  };
}
