// What leaves a machine, whose it is, and how it is taken back.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../../../test/support/scratch.ts";
import { KEYS, leaksIn, SECRETS } from "../../../../test/support/secrets.ts";
import { filesUnder } from "../../../engine/src/admin/conformance/sample.ts";
import { Database } from "../../../engine/src/store/journal/database.ts";
import { BIN, Home } from "../../../engine/test/support/home.ts";
import { demoHome, sql } from "../../../engine/test/support/journals.ts";
import { Recording } from "../../../engine/test/support/recordings.ts";
import { freePort } from "./cluster.mjs";
import { machine, nearly, useCluster } from "./team.ts";

const cluster = useCluster();
const idsIn = (database) =>
  database.rows("SELECT session_id FROM escouade.sessions ORDER BY 1").map((row) => row.session_id);
const found = (text, ...words) => words.filter((word) => text.includes(word));

test("excerpts leave only while the user allows it, and a path of the machine never does", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  home
    .session()
    .raw({ type: "ai-title", aiTitle: "The merger title" })
    .type(`/scope the merger arguments ${KEYS.GitHub.text} in ${home.path}/notes/plan`)
    .ask("Bash", { command: "npm test -- merger-command" })
    .error("the merger error")
    .write("src/cart.js")
    .write("../outside/merger-file.js")
    .reply("The merger reply")
    .save();
  const words = [
    "merger title",
    "merger arguments",
    "merger error",
    "merger-command",
    "merger-file",
    "merger reply",
    home.path,
  ];
  await home.sync();
  expect(found(database.dump(), ...words, "src/cart.js", "npm test")).toEqual(["src/cart.js", "npm test"]);

  home.configure("sharing: { excerpts: true }");
  expect(await home.sync()).toMatchObject({ sessions: 1, excerpts: true });
  expect(found(database.dump(), ...words)).toEqual(["merger title", "merger arguments", "merger error"]);
  expect(leaksIn(database.dump())).toEqual([]);

  home.configure("");
  await home.sync();
  expect(found(database.dump(), ...words)).toEqual([]);
});

test("of squads and plans only the post-mortem travels, and no machine takes anything in", async () => {
  const database = cluster.database();
  const owner = machine(database, "one", "desk", await demoHome());
  const other = machine(database, "two");
  await owner.sync();
  const { squads, plans, runs } = await owner.alone();
  const texts = [
    ...squads[0].tasks.map(({ title }) => title),
    ...squads[0].criteria.flatMap(({ text }) => (text === "npm test" ? [] : text)),
    plans[0].title,
    ...squads[0].gates.map(({ action }) => `gate: ${action}`),
    runs[1].name,
  ];
  expect(found(database.dump(), ...texts, owner.path, "squad-opened", "delegation-opened", "plan-opened")).toEqual([]);

  await other.sync();
  const shared = await other.everyone(squads[0].id);
  expect(shared.squads).toMatchObject([
    { name: squads[0].name, costUsd: squads[0].costUsd, outcome: squads[0].outcome },
  ]);
  expect([sql(other, "SELECT * FROM events"), sql(other, "SELECT * FROM batches")]).toEqual([[], []]);
  expect(existsSync(join(other.data, "supervisor.lock"))).toBe(false);
});

test.each([false, true])(
  "keys in the texts of squads, plans and agents are masked, with excerpts %s",
  async (excerpts) => {
    const database = cluster.database();
    const home = machine(database, "one", "desk", await demoHome());
    home.configure(`sharing: { excerpts: ${excerpts} }`);
    const secrets = `${KEYS.GitHub.text} ${SECRETS["a password variable"].text}`;
    const keyed = (field, value) => {
      if (typeof value !== "string") return value;
      if (["slug", "model", "role"].includes(field)) return `${value}-${KEYS.npm.text}`;
      return value.includes(" ") ? `${secrets} ${value}` : value;
    };
    const journal = new Database(join(home.data, "journal.db"));
    for (const { id, event } of journal.all("SELECT id, event FROM events WHERE stream GLOB '[spdta]*'"))
      journal.all(
        "UPDATE events SET event = ? WHERE id = ? RETURNING id",
        JSON.stringify(JSON.parse(event, keyed)),
        id,
      );
    journal.close();
    expect(await home.sync()).toMatchObject({ squads: 1, plans: 1 });
    expect(leaksIn(database.dump())).toEqual([]);
    expect(database.dump().includes("DB_PASSWORD=")).toBe(excerpts);
  },
);

test("a private project never leaves, and one that becomes private is taken back", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const hush = join(home.path, "hush");
  put(join(hush, "README.md"), "");
  const open = home.session().play("/design").write("../hush/key.js").save();
  const hidden = home.session({ cwd: hush, branch: "covert" }).play("hello").save();
  await home.ok(["project", "private", "--project", hush]);
  await home.sync();
  const traces = () => found(database.dump(), open.id, hidden.id, "hush", "covert");
  expect(traces()).toEqual([open.id]);
  expect((await home.ok(["sync", "--project", hush])).warnings).toEqual([
    "This project is private, so nothing of it is sent.",
  ]);

  await home.ok(["project", "public", "--project", hush]);
  await home.sync();
  expect(idsIn(database)).toEqual([open.id, hidden.id]);
  expect((await home.start(["project", "private", "--project", hush])).stdout).toContain("Removed 1 record");
  expect(traces()).toEqual([open.id]);
  expect((await home.everyone()).totals).toEqual((await home.alone()).totals);
});

test("a session whose sub-agent worked in a private project stays at home", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const hush = scratch();
  const work = (child) => Object.assign(child, { cwd: hush, branch: "covert", records: [] }).user("Go").reply();
  const [, plain] = [
    home.session().type("hello").agent("scout", work).reply().save(),
    home.session().play("hi").save(),
  ];
  expect(await home.sync()).toMatchObject({ sessions: 2 });
  await home.ok(["project", "private", "--project", hush]);
  await home.sync();
  expect([idsIn(database), found(database.dump(), "covert")]).toEqual([[plain.id], []]);
});

test("a session whose agent changes into a private project stays at home from then on", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const hush = scratch();
  home.configure(`private: [${JSON.stringify(hush)}]`);
  const session = home.session().play("hello").save();
  const plain = home.session().play("hi");
  Object.assign(plain, { cwd: scratch() }).play("look here").save();
  expect(await home.sync()).toMatchObject({ sessions: 3 });
  Object.assign(session, { cwd: join(hush, "src"), branch: "covert" })
    .play("look there")
    .save();
  expect(await home.sync()).toMatchObject({ sessions: 0, removed: 1 });
  expect([idsIn(database), found(database.dump(), "covert")]).toEqual([[plain.id, `${plain.id}~2`], []]);
});

test("both parts of a moved session are taken back, when either project becomes private or it is forgotten", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const other = scratch();
  const session = home.session().play("hello").builtIn("cd");
  Object.assign(session, { cwd: other }).play("look there").save();
  const idsUnder = async (settings) => {
    home.configure(settings);
    await home.sync();
    return idsIn(database);
  };
  const both = [session.id, `${session.id}~2`];
  expect(await idsUnder("private: []")).toEqual(both);
  for (const project of [home.project, other]) {
    expect(await idsUnder(`private: [${JSON.stringify(project)}]`)).toEqual([]);
    expect(await idsUnder("private: []")).toEqual(both);
  }
  await home.ok(["forget", session.id, "--yes"]);
  expect(idsIn(database)).toEqual([]);
});

test("an excerpt keeps the paths of its own folder, and no others", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const hush = join(home.path, "acme merger");
  home.configure(`sharing: { excerpts: true }\nprivate: [${JSON.stringify(hush)}]`);
  const errors = {
    [`No module file://${home.project}/src/a.js`]: "No module src/a.js",
    "No module file:///srv/client/a.js": "No module …",
    "No module file:///C:/Users/me/a.js": "No module …",
    "cwd:/srv/client/x failed": "cwd:… failed",
    "Cannot open '/srv/My Documents/tax return.pdf' today": "Cannot open '…' today",
    [`Cannot open ${hush}/a.js`]: "(not shared)",
    "404 from https://example.test/a/b and/or src/c/d": "404 from https://example.test/a/b and/or src/c/d",
  };
  const session = home.session().type("hello");
  for (const error of Object.keys(errors)) session.ask("Bash", { command: "ls" }).error(error);
  session.save();
  await home.sync();
  const [{ facts }] = database.rows("SELECT facts FROM escouade_data.bodies");
  expect(JSON.parse(JSON.parse(facts).tools).rows.flatMap(({ error }) => error ?? [])).toEqual(Object.values(errors));
});

test("the files of a folder that becomes private are no longer named by the session that wrote them", async () => {
  const database = cluster.database();
  const home = machine(database, "one", "desk", new Home({}));
  const session = home.session().type("hello");
  for (let count = 0; count < 12; count++) session.write(`open-${count}.js`);
  session.write("client/contract.js").reply().save();
  await home.sync();
  expect(found(database.dump(), "open-0.js", "contract.js")).toHaveLength(2);
  home.configure(`private: [${JSON.stringify(join(home.project, "client"))}]`);
  await home.sync();
  expect(found(database.dump(), "open-0.js", "contract.js")).toEqual(["open-0.js"]);
});

test("forget reaches the database, at once or at the next sync, and no copy brings it back", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const copy = machine(database, "two");
  const [first, second, kept] = ["/design", "/build", "/check"].map((door) => home.session().play(door).save());
  await home.sync();
  cpSync(join(home.path, ".claude"), join(copy.path, ".claude"), { recursive: true });

  expect((await home.start(["forget", first.id, "--yes"])).stdout).toContain("Removed 1 record");
  const away = { env: { ESCOUADE_SYNC: `postgres://team@127.0.0.1:${await freePort()}/history` } };
  expect((await home.ok(["forget", second.id, "--yes"], away)).warnings).toEqual([
    expect.stringContaining("until the next `escouade sync`"),
  ]);
  expect(idsIn(database)).toEqual([second.id, kept.id]);
  expect(await home.sync()).toMatchObject({ removed: 1 });
  expect(await copy.sync()).toMatchObject({ sessions: 0 });
  expect(found(database.dump(), first.id, second.id, kept.id)).toEqual([kept.id]);
  expect((await copy.everyone()).totals).toEqual((await home.alone()).totals);

  // It is not this person's to take away.
  await copy.ok(["forget", kept.id, "--yes"]);
  expect(idsIn(database)).toEqual([kept.id]);
});

test("a forgotten project goes with its squads and plans, and leaves another clone's work", async () => {
  const database = cluster.database();
  const home = machine(database, "one", "desk", await demoHome());
  const other = machine(database, "two");
  const theirs = other.session().play("/design").save();
  await Promise.all([home.sync(), other.sync()]);
  for (const { key } of (await home.alone("--by", "project")).by.project)
    await home.ok(["forget", "--project", key, "--yes"]);
  expect(found(database.dump(), "desk", theirs.id)).toEqual([theirs.id]);
  const later = home.session({ at: Date.now() }).play("/scope").save();
  await home.sync();
  expect(idsIn(database)).toEqual([theirs.id, later.id]);
});

test("a session that two machines hold counts once, for the one that knows more, and outlives their journals", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const copy = machine(database, "two");
  const session = home.session().play("/design").save();
  cpSync(join(home.path, ".claude"), join(copy.path, ".claude"), { recursive: true });
  await copy.sync();
  expect(await home.sync()).toMatchObject({ sessions: 0 });
  session.play("/build").save();
  await Promise.all([home.sync(), copy.sync()]);
  const { totals } = await home.alone();
  for (const gone of [".claude", ".escouade/journal.db"]) rmSync(join(home.path, gone), { recursive: true });
  await home.sync();
  expect(await copy.everyone()).toMatchObject({ totals, sessions: [{ person: "one", machine: "one-laptop" }] });
});

test("an older copy of a data folder takes nothing away, and nor does a rewritten transcript", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const copy = machine(database, "one", "restored");
  const session = home.session().play("/design").save();
  const short = session.text();
  await home.sync();
  cpSync(home.data, copy.data, { recursive: true });
  session.play("/build", "/check").save();
  await home.sync();
  await copy.sync();
  expect((await home.everyone()).totals.requests).toBe(3);
  put(session.path, short);
  await home.sync();
  expect((await home.everyone()).totals.requests).toBe(3);
});

test("a new data folder takes back the excerpts of the old, and forgets what only the database has", async () => {
  const database = cluster.database();
  const home = machine(database, "one");
  const [kept, gone] = ["kept", "gone"].map((word) => home.session().play(`/scope the ${word} merger`).save());
  home.configure("sharing: { excerpts: true }");
  await home.sync();
  for (const path of [home.data, gone.path]) rmSync(path, { recursive: true });
  await home.sync();
  expect(found(database.dump(), "kept merger", "gone merger")).toEqual(["gone merger"]);
  const refused = [
    ["forget", gone.id],
    ["forget", gone.id.slice(0, 9), "--yes"],
  ];
  for (const args of refused) expect((await home.start(args)).stderr).toContain("give its whole id and --yes");
  await home.ok(["forget", gone.id, "--yes"]);
  expect(idsIn(database)).toEqual([kept.id]);
});

test("a session that turns out to be another's sub-agent is not counted beside it", async () => {
  const database = cluster.database();
  const home = machine(database, "one", "desk", new Recording({}));
  await home.add({ harness: "cursor" });
  const child = filesUnder(join(home.path, ".cursor")).find((path) => path.includes("subagents"));
  const parent = dirname(dirname(child));
  const aside = join(scratch(), "parent");
  renameSync(parent, aside);
  await home.sync();
  renameSync(aside, parent);
  expect(await home.sync()).toMatchObject({ removed: 1 });
  const { totals, sessions } = await home.alone();
  expect(idsIn(database)).toEqual(sessions.map(({ id }) => id).sort());
  expect((await home.everyone()).totals).toEqual(nearly(totals));
});

test("the clones of a project are one project, whatever their folders and remotes are called", async () => {
  const database = cluster.database();
  const cloned = (person, folder, prepare) => {
    const home = machine(database, person, person, new Home({}, folder));
    prepare(home);
    home.session().play("hello").save();
    return home;
  };
  const remote = (url) => (home) => [home.git("init"), home.git("remote", "add", "origin", url)];
  const started = (home) => [home.git("init"), home.git("commit", "--allow-empty", "-m", home.path)];
  const source = cloned("source", "tool", started);
  const machines = [
    cloned("ssh", "shop", remote("git@git.example.test:Acme/shop.git")),
    cloned("https", "checkout", remote(`https://ci:${KEYS.GitLab.text}@git.example.test:8443/acme/shop/`)),
    cloned("namesake", "shop", remote("https://git.example.test/other/shop")),
    source,
    cloned("copy", "tool-copy", (home) => home.git("clone", source.project, ".")),
    cloned("stranger", "tool", started),
  ];
  for (const one of machines) await one.sync();
  const { project } = (await source.everyone()).everyone.by;
  expect(project.map(({ key, people }) => `${key.replace(/^[\da-f]{7}/, "…")}: ${people}`).sort()).toEqual([
    "git.example.test/acme/shop: https,ssh",
    "git.example.test/other/shop: namesake",
    "…/tool: copy,source",
    "…/tool: stranger",
  ]);
  expect(leaksIn(database.dump())).toEqual([]);
  const peopleIn = async (name) =>
    (await machines[1].everyone("--project", name)).everyone.by.person.map(({ key }) => key);
  expect([await peopleIn("."), await peopleIn("other/shop")]).toEqual([["https", "ssh"], ["namesake"]]);
  expect((await machines[1].start(["replay", "--everyone", "--project", "shop"])).stderr).toContain(
    "Several of the team's projects",
  );

  rmSync(machines[1].project, { recursive: true });
  machines[1].session().play("again").save();
  machines[1].project = machines[1].path;
  await machines[1].sync();
  expect((await source.everyone("--project", "acme/shop")).sessions).toHaveLength(3);
});

test("with only a URL in config.yml, facts carry git's user and a name for the machine", async () => {
  const database = cluster.database();
  const homes = [new Home(), new Home()];
  for (const home of homes) {
    home.configure(`sync: ${database.url}`);
    put(join(home.path, ".gitconfig"), "[user]\nname = Zoë O'Test");
    home.session({ branch: "nul\0 and half \ud83d \\u0000" }).play("/design").save();
    expect(await home.start(["sync"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("as Zoë O'Test on"),
    });
  }
  const rows = database.rows("SELECT DISTINCT person, machine FROM escouade.stays");
  expect(rows.map(({ person }) => person)).toEqual(["Zoë O'Test", "Zoë O'Test"]);
});

test("the recipe for CI and the queries in the docs run", async () => {
  const database = cluster.database();
  const page = readFileSync(new URL("../../../../docs/guides/sharing.md", import.meta.url), "utf8");
  const home = machine(database, "ci", "ci");
  const bin = scratch();
  const summary = join(scratch(), "summary.md");
  home
    .session({ at: Date.now() })
    .play("/scope", "/design", ..."/build /check ".repeat(4).trim().split(" "))
    .save();
  execFileSync("ln", ["-s", BIN, join(bin, "escouade")]);
  const steps = Array.from(page.matchAll(/^ +run: (escouade .*)/gm), ([, command]) => {
    const env = home.env({ PATH: `${bin}:${process.env.PATH}`, GITHUB_STEP_SUMMARY: summary });
    try {
      return execFileSync("bash", ["-ec", command], { cwd: home.project, env, stdio: "pipe" }) && 0;
    } catch (error) {
      return error.status;
    }
  });
  expect([steps, readFileSync(summary, "utf8")]).toEqual([[0, 1], expect.stringContaining("**Broken rule:**")]);

  const queries = Array.from(page.matchAll(/```sql\n([^]*?)```/g), ([, query]) => query);
  expect(queries.map((query) => [query.startsWith("SELECT"), database.run(query) !== ""])).toEqual([
    [false, false],
    [true, true],
    [true, true],
    [true, true],
    [false, false],
  ]);
  const columns = database.rows(
    "SELECT DISTINCT column_name FROM information_schema.columns WHERE table_schema = 'escouade'",
  );
  expect(columns.filter(({ column_name: name }) => !page.includes(`\`${name}\``))).toEqual([]);
  const documented = Array.from(
    page
      .slice(page.indexOf("| View"))
      .split("\n\n")[0]
      .matchAll(/`(\w+)`/g),
    ([, name]) => name,
  );
  expect(documented.filter((name) => !columns.some(({ column_name }) => column_name === name))).toEqual([]);
});
