// `replay --html`, and the post-mortem that it holds.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { pathRemover } from "../../../../engine/src/projections/ui/pathless.ts";
import { DAY, Home } from "../../../../engine/test/support/home.ts";

const MONDAY = Date.parse("2026-03-02T10:00:00Z");
const sum = (values) => values.reduce((total, value) => total + value, 0);

function written(home, ...args) {
  expect(home.escouade(["replay", ...args, "--html", "out.html"])).toMatchObject({
    status: 0,
    stdout: "Wrote out.html\n",
  });
  const html = readFileSync(join(home.project, "out.html"), "utf8");
  return { html, ...JSON.parse(/id="escouade">(.*?)<\/script>/s.exec(html)[1]).saved };
}

test("a run's file has its own stays alone, its name as text, and no folder of the machine", () => {
  const home = new Home();
  const name = "fix </script><!-- & </title>";
  const session = home.session({ at: MONDAY }).play("/commit", `/scope ${name}`, "/design").type("/build");
  session
    .write(join(home.path, "notes", "todo.js"))
    .agent("scout")
    .reply("Done.");
  session.play("/check", "/build", "/check", "/build", "/check", "/build", "/scope export the orders").save();
  const [run] = home.json(["replay"]).runs;
  const { html, subject, lanes, workflows, postmortem } = written(home, run.id);

  expect(subject).toEqual({ kind: "run", id: run.id, name });
  expect(html.match(/<\/script|<!--|<\/title/gi)).toEqual(["</title", "</script", "</script"]);
  expect(/"Content-Security-Policy" content="(.*?)"/.exec(html)[1]).toMatch(/^default-src 'none';(?!.*(self|http))/);
  expect(html).not.toContain(home.path.split("/").at(-1));
  expect(postmortem.findings[0].evidence[0].file).toBe(`${session.id}.jsonl`);

  expect(lanes.map(({ role }) => role)).toEqual([null, "scout"]);
  expect(new Set(lanes[0].spans.map(([, , , stay]) => stay))).toEqual(new Set(run.stays));
  expect(sum(lanes.flatMap(({ spend }) => spend.map(([, usd]) => usd)))).toBeCloseTo(run.costUsd, 7);
  expect(workflows[0].ways.filter(({ back }) => back)).toMatchObject([
    { from: "check", to: "build", max: 2, taken: 3, most: 3, reworkUsd: run.reworkUsd },
  ]);
});

test("weeks have no gaps, and a session that spans them is billed to each", () => {
  const home = new Home();
  const session = home.session({ at: MONDAY - DAY }).play("/scope", "/design", "/build", "/check", "/build");
  session
    .wait(15 * DAY)
    .play("/commit")
    .save();
  const { weeks, postmortem } = written(home, "--all");
  const each = postmortem.totals.costUsd / 6;
  expect(weeks).toMatchObject([
    {
      day: "2026-02-23",
      costUsd: expect.closeTo(5 * each, 7),
      reworkUsd: expect.closeTo(each, 7),
      sessions: 1,
      returns: 1,
    },
    { day: "2026-03-02", costUsd: 0 },
    { day: "2026-03-09", costUsd: 0 },
    { day: "2026-03-16", costUsd: expect.closeTo(each, 7), reworkUsd: 0, sessions: 0 },
  ]);
  const { lanes } = written(home, session.id, "--since", "2026-03-10");
  expect(lanes[0].spend).toHaveLength(1);
  expect(lanes[0].spans[0][0]).toBeGreaterThanOrEqual(Date.parse("2026-03-10"));
});

test("it writes over no transcript, and says why it cannot write", () => {
  const home = new Home();
  const session = home.session().play("/scope").save();
  expect(home.json(["replay", "--html", session.path]).error).toMatch(/would write over/);
  expect(readFileSync(session.path, "utf8")).toBe(session.text());
  const own = put(join(home.project, "index.html"), "<!doctype html><p>Mine");
  expect([home.escouade(["replay", "--html", own]).status, readFileSync(own, "utf8")]).toEqual([
    1,
    "<!doctype html><p>Mine",
  ]);
  expect(home.json(["replay", "--html", "no/out.html"]).error).toMatch(/no\/out.html: its folder does not exist/);
  expect(home.json(["replay", "--html", "out.html", "--by", "model"]).error).toMatch(/cannot go with --by/);
});

test.each([
  ["/home/ada/shop/src/a.js failed", "src/a.js failed"],
  ["in /home/ada/shop.", "in shop."],
  ["/home/ada/shop-2/src/a.js", "a.js"],
  ["cc -I/home/ada/lib/x -L/opt/lib/y", "cc -Ix y"],
  ["cd /home/ada && cat ~/.ssh/config", "cd ~ && cat config"],
  ["PATH=/usr/bin:/home/bob", "PATH=bin:~"],
  ["file:///home/ada/shop/a.js, file:///etc/ssl/b", "a.js, b"],
  ["?f=%2Fhome%2Fada%2Fa.js", "?f=a.js"],
  ["projects/-home-ada-shop/1.jsonl", "projects/shop/1.jsonl"],
  [String.raw`C:\Users\Ada King\site\src\a.js`, String.raw`src\a.js`],
  [String.raw`c:\\users\\ada king\\.codex\\a.toml`, "a.toml"],
  ["/c/Users/Ada King/site/a.js and /mnt/c/Users/Ada%20King/b.js", "a.js and b.js"],
  [String.raw`(D:\work\a.js) \\nas\share\b.js D:/c.js`, "(a.js) b.js c.js"],
  ["/app/a.js src/app/b.js", "a.js src/app/b.js"],
  ["sort </opt/acme/in.txt </home/ada/shop/a.js </app>", "sort <in.txt <a.js </app>"],
  ["<C:\\work\\acme\\a.js>", "<a.js>"],
  ["http://localhost:5173/@fs/data/acme/a.js?t=1", "http://localhost:5173/a.js?t=1"],
  ["http://localhost:3000/src/home/ada/shop/src/a.js:3", "http://localhost:3000/src/src/a.js:3"],
  ["https://a.test/open?file=/data/acme/a.js&to=%2Fdata%2Facme%2Fb.js", "https://a.test/open?file=a.js&to=b.js"],
  ["https://a.test/Users/bob/acme/a.js", "https://a.test/a.js"],
  ["vscode://file/C:/Users/Jane Doe/a.js sqlite:////data/acme/a.db", "vscode://file/a.js sqlite:///a.db"],
  [String.raw`in C:\Users\Jane Doe\My Documents\a.js now`, "in a.js now"],
  [String.raw`C:\Users\Jane O'Doe is full`, "~ is full"],
  [String.raw`C:\Program Files (x86)\Acme, Inc\a.exe and D:\b\c.exe`, "a.exe and c.exe"],
  ["/Users/jane doe/big acme deal/a.js failed in src/b.js", "a.js failed in src/b.js"],
  ["/home/ada lovelace/a.js, /Users/Jane Doe", "a.js, ~"],
  ["open '/data/deal with acme/a.js'", "open 'a.js'"],
  [String.raw`cat /data/acme\ deal/a.js`, "cat a.js"],
  [
    "/build the cart/checkout page, </b> and /api/orders in a/b",
    "/build the cart/checkout page, </b> and orders in a/b",
  ],
  ["file:///C:/Users/Jane%20Doe/a.js /Users/j.doe smith/b.js", "a.js b.js"],
  ["/check src/**/a.js ./b/c and/or 1/2 https://shop.test/a/b", undefined],
])("%s has no absolute path left", (text, plain = text) => {
  expect(pathRemover(["/home/ada/shop", String.raw`C:\Users\Ada King\site`, "/app"], "/home/ada")(text)).toBe(plain);
});
