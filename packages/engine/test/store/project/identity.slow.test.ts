// A project is its repository, whatever becomes of its path.
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { HOUR, Home } from "../../support/home.ts";

class Machine extends Home {
  at(name) {
    return join(this.path, name);
  }

  repository(name, files = {}) {
    const path = putAll(this.at(name), { ...files, "README.md": String(Math.random()) });
    for (const args of [
      ["init", "-qb", "main"],
      ["add", "."],
      ["commit", "-qm", "Start"],
    ])
      this.git("-C", path, ...args);
    return path;
  }

  /** Gives the id of a session that began a while ago, or after all that the test has done so far. */
  work(cwd, { isLater = false, ...fields } = {}) {
    const session = this.session({ cwd }).play("hello");
    const start = Date.now() + (isLater ? 1000 : -HOUR);
    for (const [index, record] of session.records.entries())
      Object.assign(record, { timestamp: new Date(start + index).toISOString(), ...fields });
    return session.save().id;
  }

  move(from, name) {
    // A folder's birth time can lag the clock by some milliseconds, and a newcomer must be born after what was recorded.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    renameSync(from, this.at(name));
    return this.at(name);
  }

  async seen(folder, request) {
    return (await this.replay({ folder, ...request })).sessions.map(({ id }) => id).sort();
  }

  outside() {
    return this.seen(this.path, { all: true, audience: "public" });
  }

  list(...paths) {
    this.configure(`private: ${JSON.stringify(paths)}\n`);
  }
}

test.each([true, false])(
  "a newcomer at a moved project's path gets none of its history (move seen: %s)",
  async (isSeen) => {
    const home = new Machine();
    const app = home.repository("app");
    const old = home.work(app);
    expect(await home.seen(app)).toEqual([old]);
    const moved = home.move(app, "app-v1");
    if (isSeen) await home.seen(moved);
    home.repository("app");
    const fresh = home.work(app, { isLater: true });
    expect([await home.seen(app), await home.seen(moved)]).toEqual([[fresh], [old]]);
    rmSync(app, { recursive: true });
    expect([await home.seen(app), await home.seen(moved)]).toEqual([[fresh], [old]]);
  },
);

test("what was recorded under an old path is exported and forgotten with the project that moved", async () => {
  const home = new Machine();
  const app = home.repository("app", SHOP);
  const old = home.work(app);
  await home.seen(app);
  const moved = home.move(app, "app-v1");
  home.repository("app");
  const fresh = home.work(app, { isLater: true });
  await home.seen(moved);
  const exported = (...args) => home.escouade(["export", ...args]).stdout;
  const newcomers = exported("--project", app);
  expect([fresh, old, '"design"'].map((word) => newcomers.includes(word))).toEqual([true, false, false]);
  expect(home.escouade(["forget", "--project", moved, "--yes"]).status).toBe(0);
  const left = exported();
  expect([fresh, old, '"design"'].map((word) => left.includes(word))).toEqual([true, false, false]);
});

test("a new clone at the same path carries a project on, until the old one turns up", async () => {
  const home = new Machine();
  const app = home.repository("app");
  const old = home.work(app);
  await home.seen(app);
  mkdirSync(home.at("far/away"), { recursive: true });
  const moved = home.move(app, "far/away/kept");
  home.git("clone", "-q", moved, app);
  const fresh = home.work(app, { isLater: true });
  expect(await home.seen(app)).toEqual([old, fresh].sort());
  expect([await home.seen(moved), await home.seen(app)]).toEqual([[old], [fresh]]);
});

test("a move by copying is followed, and a copy beside its original is a project of its own", async () => {
  const home = new Machine();
  const app = home.repository("app");
  const twin = home.at("twin");
  const far = home.at("far");
  cpSync(app, twin, { recursive: true });
  const own = home.work(app);
  const other = home.work(twin);
  expect([await home.seen(app), await home.seen(twin)]).toEqual([[own], [other]]);
  cpSync(app, far, { recursive: true });
  rmSync(app, { recursive: true });
  expect([await home.seen(twin), await home.seen(far)]).toEqual([[other], [own]]);
});

test("a renamed private folder hides what it holds, old and new", async () => {
  const home = new Machine();
  home.repository("clients/acme");
  const open = home.work(home.repository("open"));
  home.list(home.at("clients"));
  await home.outside();
  home.work(home.at("clients/acme"));
  home.move(home.at("clients"), "customers");
  home.work(home.repository("customers/globex"));
  expect(await home.outside()).toEqual([open]);
});

test("a private project that moves is closed to the newcomer at its path, and stays private when that is not", async () => {
  const home = new Machine();
  const app = home.repository("app");
  home.json(["project", "private"], { cwd: app });
  const moved = home.move(app, "elsewhere");
  const secret = home.work(moved);
  home.repository("app");
  const fresh = home.work(app, { isLater: true });
  expect(await home.seen(app, { all: true, audience: "agent" })).toEqual([fresh]);
  expect(home.json(["project", "public"], { cwd: app }).changed).toBe(true);
  expect(await home.outside()).toEqual([fresh]);
  expect(home.json(["project", "public"], { cwd: moved }).changed).toBe(true);
  expect(await home.outside()).toEqual([fresh, secret].sort());
});

test("a removed worktree goes with the repository that has its branch, and stays at home if none has", async () => {
  const home = new Machine();
  const open = home.repository("open");
  const secret = home.repository("secret");
  const first = home.work(open);
  home.list(secret);
  const [shown, hidden] = [open, secret].map((repository) => {
    home.git("-C", repository, "worktree", "add", "-qb", "fix", `${repository}-fix`);
    home.git("-C", repository, "worktree", "remove", `${repository}-fix`);
    return home.work(`${repository}-fix`, { gitBranch: "fix" });
  });
  const untold = home.work(home.at("gone"), { gitBranch: "deleted-since" });
  expect(await home.outside()).toEqual([first, shown].sort());
  expect(await home.seen(secret)).toEqual([hidden]);
  expect(home.escouade(["export"]).stdout).not.toMatch(new RegExp(`${hidden}|${untold}`));
  home.list();
  expect(await home.outside()).toContain(untold);
});

test("a session that changes into a private project is neither listed nor exported", async () => {
  const home = new Machine();
  const open = home.repository("open");
  const secret = home.repository("secret");
  const plain = home.work(open);
  const session = home.session({ cwd: open }).play("hello").save();
  home.list(secret);
  expect(await home.outside()).toContain(session.id);
  const before = session.records.length;
  for (const record of session.play("go on").records.slice(before)) record.cwd = secret;
  session.save();
  expect(await home.outside()).toEqual([plain]);
  expect((await home.replay({ folder: open })).warnings.join()).toContain("went on in a private project");
  expect(home.escouade(["export"]).stdout).not.toContain(session.id);
  expect(await home.seen(open, { audience: "everything" })).toContain(session.id);
});

test("brakes and this machine's corrections follow a project, and pass to no newcomer", () => {
  const home = new Machine();
  const app = home.repository("code/app", SHOP);
  home.work(app);
  home.json(["brake", "set", "--session-usd", "1"], { cwd: app });
  home.json(["workflows", "keep", "machine"], { cwd: app });
  home.json(["workflows", "rename", "build", "Make"], { cwd: app });
  const moved = join(home.move(home.at("code"), "work"), "app");
  home.repository("code/app");
  expect(home.json(["brake"], { cwd: app }).settings).toEqual({});
  expect(home.json(["brake", "set", "--day-usd", "2"], { cwd: app }).settings).toEqual({ day: 2 });
  expect(home.json(["brake"], { cwd: moved })).toMatchObject({ project: moved, settings: { session: 1 } });
  expect(home.escouade(["workflows"], { cwd: moved }).stdout).toContain("Make");
});

test.each(["Private: [~/x]", "privat:", "pirvate: []", "private_projects: []", "hidden: [~/x]"])(
  "`%s` stops what would list or send, and a project's own replay goes on",
  async (setting) => {
    const home = new Machine();
    const own = home.work(home.project);
    home.configure(`${setting}\n`);
    await expect(home.outside()).rejects.toThrow(/line 1: .* may be a misspelt `private`/);
    await expect(home.seen(home.project, { audience: "agent" })).rejects.toThrow(/misspelt/);
    expect(home.escouade(["export"])).toMatchObject({ status: 1, stdout: "" });
    expect(await home.seen(home.project)).toEqual([own]);
  },
);

test("warnings tell of an entry that matches nothing and of an unreadable file, and name neither", () => {
  const home = new Machine();
  const secret = home.repository("takeover");
  home.list(secret, home.at("takeovre"));
  const folder = dirname(home.session({ cwd: secret }).path);
  mkdirSync(folder, { recursive: true });
  symlinkSync("loop.jsonl", join(folder, "loop.jsonl"));
  for (const command of ["replay", "agents", "doctor"]) {
    const { stdout, stderr } = home.escouade([command, "--json"]);
    expect(stdout + stderr).toContain("Entry 2 of `private`");
    expect(stdout + stderr).toContain("Could not read");
    expect(stdout + stderr).not.toContain("takeov");
  }
  expect(home.json(["replay", "--all", "--private"]).warnings.join()).toContain("loop.jsonl");
});

test("changes that are made at the same moment are all kept", async () => {
  const home = new Machine();
  const projects = [..."abc"].map((name) => home.repository(name));
  for (const project of projects) home.work(project);
  const commands = [
    ...projects.map((project) => ["project", "private", "--project", project]),
    ...["run", "session", "day"].map((cap) => ["brake", "set", `--${cap}-usd`, "1"]),
    ...["scope", "design", "build"].map((step) => ["workflows", "rename", step, `New-${step}`]),
  ];
  const results = await Promise.all(commands.map((args) => home.start(args)));
  expect(results.map(({ status }) => status)).toEqual(commands.map(() => 0));
  expect(await home.outside()).toEqual([]);
  expect(home.json(["brake"]).settings).toEqual({ run: 1, session: 1, day: 1 });
  expect(new Set(home.escouade(["workflows", "--json"]).stdout.match(/New-\w+/g)).size).toBe(3);
});

test("a private project stays so when a newcomer at its old path is made public", async () => {
  const home = new Machine();
  const secret = home.repository("secret");
  home.work(secret);
  home.escouade(["project", "private"], { cwd: secret });
  const moved = home.move(secret, "moved");
  home.escouade(["project", "public"], { cwd: home.repository("secret") });
  expect(await home.seen(moved)).toHaveLength(1);
  expect(await home.outside()).toEqual([]);
});

test("a session that entered a scratch folder is still its own project's, and stays at home", async () => {
  const home = new Machine();
  const open = home.repository("open");
  home.list(home.repository("secret"));
  const session = home.session({ cwd: open }).play("hello");
  Object.assign(session, { cwd: home.at("scratch/build") })
    .play("again")
    .save();
  expect([await home.seen(open), await home.outside()]).toEqual([[session.id], []]);
});

test("the brakes' file holds only what every version reads", () => {
  const home = new Machine();
  const app = home.repository("app");
  home.escouade(["brake", "set", "--returns"], { cwd: app });
  expect(JSON.parse(readFileSync(join(home.data, "brakes.json"), "utf8"))).toEqual({ [app]: { returns: true } });
});

/** A session that begins now, between what the test did before and what it does next. */
async function workNow(home, cwd, fields) {
  await sleep(20);
  const id = home.work(cwd, { timestamp: new Date().toISOString(), ...fields });
  await sleep(20);
  return id;
}

const AFTERMATHS = {
  "is reused by another project's worktree": (home, open, path) =>
    home.git("-C", open, "worktree", "add", "-qb", "other", path),
  "is reused by a new repository": (home) => home.repository("tree"),
  "is left as a plain folder": (_home, _open, path) => mkdirSync(path),
  "lies inside another project": () => {},
};

test.each(Object.keys(AFTERMATHS).flatMap((name) => [true, false].map((isKept) => [name, isKept])))(
  "a private worktree that went unseen stays at home when its path %s (branch kept: %s)",
  async (name, isKept) => {
    const home = new Machine();
    const open = home.repository("open");
    const secret = home.repository("secret");
    const shown = [home.work(open)];
    home.list(secret);
    await home.outside();
    const path = home.at(name.includes("inside") ? "open/vendor/tree" : "tree");
    home.git("-C", secret, "worktree", "add", "-qb", "fix-login", path);
    const hidden = await workNow(home, path, { gitBranch: "fix-login" });
    home.git("-C", secret, "worktree", "remove", path);
    if (!isKept) home.git("-C", secret, "branch", "-D", "fix-login");
    AFTERMATHS[name](home, open, path);
    shown.push(await workNow(home, path, { gitBranch: name.includes("plain") ? "HEAD" : "main" }));
    expect(await home.outside()).toEqual(shown.sort());
    expect(await home.seen(secret)).toEqual(isKept ? [hidden] : []);
    expect(home.escouade(["export"]).stdout).not.toContain(hidden);
  },
);

test("a public worktree that was seen stays public when it and its branch are deleted", async () => {
  const home = new Machine();
  const open = home.repository("open");
  const path = home.at("tree");
  home.list(home.repository("secret"));
  home.git("-C", open, "worktree", "add", "-qb", "fix-login", path);
  const own = await workNow(home, path, { gitBranch: "fix-login" });
  await home.outside();
  home.git("-C", open, "worktree", "remove", path);
  home.git("-C", open, "branch", "-D", "fix-login");
  expect(await home.outside()).toEqual([own]);
});

test.each([true, false])(
  "a newcomer where a private project stopped gets none of it (gap seen: %s)",
  async (isSeen) => {
    const home = new Machine();
    const secret = home.repository("secret");
    home.list(secret);
    await home.outside();
    const stop = home.move(secret, "stop");
    await workNow(home, stop);
    home.move(stop, "end");
    if (isSeen) await home.outside();
    const fresh = await workNow(home, home.repository("stop"));
    expect([await home.outside(), await home.seen(stop)]).toEqual([[fresh], [fresh]]);
  },
);

test("a private plain folder that is copied and deleted stays at home, even once the copy has gone", async () => {
  const home = new Machine();
  const notes = putAll(home.at("notes"), { "bid.md": "1", "terms.md": "2" });
  const copy = home.at("copy");
  home.list(notes);
  await home.outside();
  await sleep(20);
  cpSync(notes, copy, { recursive: true });
  rmSync(notes, { recursive: true });
  const hidden = await workNow(home, putAll(copy, { "bid.md": "3", "new.md": "4" }));
  const open = await workNow(home, putAll(home.at("recipes"), { "soup.md": "5" }));
  expect([await home.outside(), await home.seen(copy)]).toEqual([[open], [hidden]]);
  rmSync(copy, { recursive: true });
  expect(await home.outside()).toEqual([open]);
});

test("a private repository's copy stays at home once the original is deleted", async () => {
  const home = new Machine();
  const secret = home.repository("secret");
  const copy = home.at("copy");
  home.list(secret);
  cpSync(secret, copy, { recursive: true });
  const own = home.work(copy);
  expect(await home.seen(copy)).toEqual([own]);
  rmSync(secret, { recursive: true });
  expect([await home.outside(), await home.seen(copy)]).toEqual([[], [own]]);
});

test("while a listed folder that was never seen is missing, the projects that may be it stay at home", async () => {
  const home = new Machine();
  const secret = home.repository("secret");
  const old = home.repository("old");
  const shown = [home.work(old)];
  await sleep(20);
  home.list(secret);
  await sleep(20);
  const moved = home.move(secret, "moved");
  const hidden = await workNow(home, moved);
  shown.push(await workNow(home, old), await workNow(home, home.repository("young")));
  expect(await home.outside()).toEqual(shown.sort());
  expect(home.escouade(["project", "public"], { cwd: moved }).stderr).toContain("remove entry 1 of `private`");
  home.list();
  expect(await home.outside()).toContain(hidden);
});

test("a newcomer has none of the history of a project that made way, before anything runs in that", async () => {
  const home = new Machine();
  const template = home.repository("template");
  const app = home.at("app");
  const notes = putAll(home.at("notes"), { a: "" });
  home.git("clone", "-q", template, app);
  const old = [home.work(app), home.work(notes)];
  expect(await home.outside()).toEqual(old.sort());
  home.move(app, "app-v1");
  home.git("clone", "-q", template, app);
  mkdirSync(home.at("far/away"), { recursive: true });
  home.move(notes, "far/away/notes");
  expect([await home.seen(app), await home.seen(home.repository("notes"))]).toEqual([[], []]);
});
