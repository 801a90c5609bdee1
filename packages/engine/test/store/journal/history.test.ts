// History outlives its transcripts and its folders, and survives damage.
import {
  appendFileSync,
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENCODINGS, put, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { BIN, bill, HOUR, Home, way } from "../../support/home.ts";

function homeWithRun(name) {
  const home = new Home(SHOP, name);
  const session = home.session().type("/scope café crème").agent("scout").reply().play("/design", "/build").save();
  return { home, session };
}

describe("transcripts", () => {
  test("that are deleted take nothing with them, even once the snapshots are", async () => {
    const { home } = homeWithRun();
    const before = await home.replay();
    rmSync(join(home.path, ".claude"), { recursive: true });
    rmSync(join(home.data, "snapshots.db"));
    expect(await home.replay()).toEqual(before);
  });

  test("are read from where the last reading stopped, and not at all if they have not changed", async () => {
    const { home, session } = homeWithRun();
    const [claude] = home.adapters;
    const offsets = [];
    const read = (source, position, host) => {
      offsets.push(position?.bookmark.offset);
      return claude.read(source, position, host);
    };
    await home.replay();
    home.adapters = [{ ...claude, read }];
    const { size } = statSync(session.path);
    appendFileSync(session.path, session.play("/check").text().slice(readFileSync(session.path, "utf8").length));
    await home.replay();
    expect([way((await home.replay()).sessions[0]), offsets]).toEqual(["scope design build check", [size]]);
  });

  test.each(Object.entries(ENCODINGS))("saved as %s give the same post-mortem", async (_, encode) => {
    const { home, session } = homeWithRun("mon dépôt 日本");
    const plain = await home.replay({ fresh: true });
    put(session.path, encode(session.text()));
    expect(await home.replay()).toEqual(plain);
    expect(plain.runs).toMatchObject([{ name: "café crème", project: home.project }]);
  });

  test("with damage are read, and each loss is named at every replay of that project alone", async () => {
    const { home, session } = homeWithRun();
    const lines = session.raw({ type: "hologram" }).text().split("\n");
    lines[7] = lines[7].slice(0, 200);
    put(session.path, `${lines.join("\n")}{"type":"assist`);
    await home.replay();
    const { sessions, warnings } = await home.replay();
    expect(bill(sessions[0])).toBe("scope:3 design:0 build:1");
    expect(warnings).toEqual([
      `Skipped 1 damaged line in ${session.path} (line 8).`,
      `${session.path} ends in a half-written line (line 13), which will be read once it is whole.`,
      `Skipped 1 record of the unknown type "hologram" in ${session.path} (line 12).`,
    ]);
    expect((await home.replay({ folder: scratch() })).warnings).toEqual([]);
  });

  test("that shrank keep what was paid for", async () => {
    const { home, session } = homeWithRun();
    const before = await home.replay();
    session.records.length -= 3;
    put(session.path, session.text());
    const { sessions, totals, warnings } = await home.replay();
    expect([bill(sessions[0]), totals, warnings]).toEqual(["scope:3 design:1 build:1", before.totals, []]);
  });

  test.each([0, 1])("that are made again add to their history, with an adapter %i versions on", async (rise) => {
    const { home, session } = homeWithRun();
    await home.replay();
    home.adapters = home.adapters.map((adapter) => ({ ...adapter, version: adapter.version + rise }));
    for (const [hours, prompt] of [
      [1, "/check"],
      [2, "/build"],
    ]) {
      const again = home.session({ at: START + hours * HOUR }).play(prompt);
      put(session.path, again.text().replaceAll(`"sessionId":"${again.id}"`, `"sessionId":"${session.id}"`));
      await home.replay();
    }
    expect((await home.replay()).sessions.map(bill)).toEqual(["scope:3 design:1 build:1 check:1 build:1"]);
  });

  test("that were emptied, or replaced by another session, keep their history", async () => {
    const { home, session } = homeWithRun();
    await home.replay();
    put(session.path, "");
    await home.replay();
    put(
      session.path,
      home
        .session({ at: START + HOUR })
        .play("/check")
        .text(),
    );
    expect((await home.replay()).sessions.map(bill)).toEqual(["scope:3 design:1 build:1", "check:1"]);
  });
});

describe("an adapter's new version", () => {
  const edited = (adapter, version, edit) => ({
    ...adapter,
    version,
    *read(source, position, host) {
      for (const piece of adapter.read(source, position, host)) {
        yield* edit({
          ...piece,
          observations: new Map([...piece.observations].map(([id, facts]) => [id, [...facts]])),
        });
      }
    },
  });
  const without = (piece, unwanted) => ({
    ...piece,
    observations: new Map([...piece.observations].map(([id, facts]) => [id, facts.filter((fact) => !unwanted(fact))])),
  });

  test("supersedes the old reading, but loses no command that it had recognised", async () => {
    const { home } = homeWithRun();
    await home.replay();
    home.adapters = [
      edited(home.adapters[0], 99, (piece) => [
        without(piece, (fact) => fact.type === "command-invoked" || (fact.type === "request-made" && fact.agent)),
      ]),
    ];
    const { sessions, warnings } = await home.replay();
    expect([bill(sessions[0]), warnings]).toEqual(["scope:2 design:1 build:1", []]);
  });

  test("supersedes nothing until its reading is complete, and its failure is reported", async () => {
    const { home, session } = homeWithRun();
    await home.replay();
    const failing = function* (piece) {
      yield without(piece, (fact) => fact.type === "request-made");
      throw new Error("out of its depth");
    };
    home.adapters = [edited(home.adapters[0], 99, failing)];
    const { sessions, warnings } = await home.replay();
    expect(bill(sessions[0])).toBe("scope:3 design:1 build:1");
    expect(warnings).toContain(`Could not read ${session.path}: out of its depth (it was read up to line 11).`);
  });
});

describe("projects", () => {
  const projectsOf = ({ sessions }) => sessions.map(({ project }) => project);

  test("a repository has its sub-folders and worktrees, also after they are deleted", async () => {
    const home = new Home();
    const worktree = join(home.path, "shop-fix");
    const inner = putAll(join(home.project, "src"), { "a.js": "" });
    home.git("init", "-q");
    home.git("commit", "-q", "--allow-empty", "-m", "start");
    home.git("worktree", "add", "-q", worktree);
    const unseen = join(home.project, ".claude/worktrees/gone");
    for (const cwd of [worktree, inner, unseen, join(home.path, "shop-other")])
      home.session({ cwd }).play("/scope").save();
    expect(projectsOf(await home.replay({ folder: worktree }))).toEqual(Array(3).fill(home.project));
    home.git("worktree", "remove", worktree);
    rmSync(inner, { recursive: true });
    expect((await home.replay()).sessions.map(way)).toEqual(["scope", "scope", "scope"]);
  });

  test("folders whose names flatten alike stay apart, and a later `cd` changes nothing", async () => {
    const home = new Home(SHOP, "my.app");
    const session = home.session().play("/scope");
    session.cwd = "/somewhere/else";
    session.play("/design").save();
    home
      .session({ cwd: putAll(join(home.path, "my_app"), {}) })
      .play("hi")
      .save();
    expect((await home.replay()).sessions.map(way)).toEqual(["scope design"]);
  });

  test("a plain folder shows the repositories in it, and a home in git swallows none", async () => {
    const home = new Home({}, "clients");
    mkdirSync(join(home.path, ".git"));
    const repositories = ["a", "b"].map((name) => putAll(join(home.project, name), { ".git/HEAD": "" }));
    for (const cwd of [...repositories, home.path]) home.session({ cwd }).play("hi").save();
    expect(projectsOf(await home.replay())).toEqual(repositories);
  });

  test("a workflow is found in the sub-folder or the worktree that a session started in", async () => {
    const home = new Home({});
    const worktree = join(home.path, "shop-fix");
    home.git("init", "-q");
    home.git("commit", "-q", "--allow-empty", "-m", "start");
    home.git("worktree", "add", "-q", worktree);
    putAll(worktree, { ".claude/commands/draft.md": "Next: /edit.", ".claude/commands/edit.md": "" });
    home
      .session({ cwd: putAll(join(home.project, "app"), SHOP) })
      .play("/scope")
      .save();
    home.session({ cwd: worktree }).play("/draft").save();
    expect((await home.replay()).sessions.map(way)).toEqual(["scope", "draft"]);
  });

  test("a link to the project is the project", async () => {
    const { home } = homeWithRun();
    symlinkSync(home.project, join(home.path, "link"));
    expect(projectsOf(await home.replay({ folder: join(home.path, "link") }))).toEqual([home.project]);
  });

  test("a deleted one keeps its workflow", async () => {
    const { home } = homeWithRun();
    const before = await home.replay();
    rmSync(home.project, { recursive: true });
    expect(await home.replay()).toEqual(before);
  });

  test("a moved one is followed", async ({ skip }) => {
    const { home } = homeWithRun();
    skip(statSync(home.project).birthtimeMs === 0, "this file system does not say when a folder was made");
    await home.replay();
    const folder = join(home.path, "store");
    renameSync(home.project, folder);
    expect((await home.replay({ folder })).sessions.map((session) => [session.project, way(session)])).toEqual([
      [folder, "scope design build"],
    ]);
  });

  test("one that moved before it was first seen is named, with the way to its history", () => {
    const { home } = homeWithRun();
    const cwd = join(putAll(join(home.path, "code"), {}), "shop");
    renameSync(home.project, cwd);
    expect(home.escouade(["replay"], { cwd }).stdout).toMatch(/pass its old place to --project:\n {2}~\/shop\n/);
    const { totals, warnings } = home.json(["replay", "--project", home.project], { cwd });
    expect([totals.requests, warnings]).toEqual([
      5,
      [expect.stringContaining(`${home.project} has been moved or deleted`)],
    ]);
  });
});

test("an unreadable folder or file is named, and the rest is read", () => {
  const { home, session } = homeWithRun();
  const locked = [
    dirname(home.session({ cwd: "/locked" }).play("hi").save().path),
    home.session().play("hi").save().path,
  ];
  // Root reads anything, so the command then runs as nobody, from a copy that nobody can reach.
  const options = process.getuid() === 0 ? { uid: 65534, gid: 65534, bin: join(home.path, "bin/escouade.cjs") } : {};
  if (options.bin) {
    for (const name of ["bin", "dist/lib", "dist/prebuilds"])
      cpSync(join(BIN, "../..", name), join(home.path, name), { recursive: true });
    chmodSync(home.path, 0o777);
  }
  for (const path of locked) chmodSync(path, 0);
  const { sessions, warnings } = home.json(["replay"], options);
  for (const path of locked) chmodSync(path, 0o755);
  expect([sessions.map(({ id }) => id), warnings]).toEqual([
    [session.id],
    locked.map((path) => `Could not read ${path}: permission denied.`),
  ]);
  expect(home.json(["replay", "--all"], options).sessions).toHaveLength(3);
});

test("damaged snapshots are thrown away", async () => {
  const { home } = homeWithRun();
  const before = await home.replay();
  put(join(home.data, "snapshots.db"), "rubbish ".repeat(1000));
  expect([await home.replay(), await home.replay()]).toEqual([before, before]);
});

test("looking writes only in the data folder, and keeps no conversation or secret there", async () => {
  const home = new Home();
  const secret = `sk-ant-${"Zq8Lm2Xv7Rt4Kp9Wn3Bc"}`;
  const session = home
    .session()
    .type(`/scope use ${secret}\nCANARY`)
    .ask("Bash", { command: `curl -H ${secret} CANARY` })
    .error(`${secret}\nCANARY`);
  session
    .write("a.md", "CANARY")
    .agent("scout", (child) => child.reply("CANARY"))
    .reply("CANARY?")
    .type("CANARY")
    .ask("Bash", { command: "echo CANARY" })
    .save();
  const listing = () =>
    readdirSync(home.path, { recursive: true })
      .filter((name) => !name.startsWith(".escouade"))
      .map((name) => [name, statSync(join(home.path, name)).mtimeMs]);
  const before = listing();
  await home.replay();
  const kept = readdirSync(home.data)
    .map((name) => readFileSync(join(home.data, name), "latin1"))
    .join("");
  expect(kept).toContain("use [secret]");
  expect(kept).not.toMatch(/CANARY|sk-ant/);
  expect(listing()).toEqual(before);
});
