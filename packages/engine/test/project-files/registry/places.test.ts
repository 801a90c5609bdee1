import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { put, putAll, scratch } from "../../../../../test/support/scratch.ts";
import { registryFilesOf } from "../../../src/project-files/registry/files.ts";
import { lessonsIn } from "../../../src/project-files/registry/lessons.ts";
import { registryWarnings } from "../../../src/project-files/registry/places.ts";
import { diesAt, Office, treeOf, withFs, working } from "../../support/registry-on-disk.ts";

afterEach(() => vi.useRealTimers());

describe("writing", () => {
  test("touches only what has changed, reads nothing that has settled, and still sees an edit", () => {
    const office = working();
    const inode = statSync(office.path("tasks.md")).ino;
    office.command({ type: "log", text: "noted" });
    office.sync().sync();
    expect(statSync(office.path("tasks.md")).ino).toBe(inode);
    vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ["Date"] });
    const refuse = () => expect.unreachable();
    office.sync();
    withFs({ readFileSync: refuse, writeFileSync: refuse }, () => office.sync());
    office.append("inbox.md", "mason — ping\n");
    expect(office.sync().texts()).toEqual(["ping"]);
  });

  test("restores what was deleted or emptied", () => {
    const office = working();
    office.write("tasks.md", "");
    office.sync().expectProjected();
    rmSync(join(office.project, ".escouade"), { recursive: true });
    office.sync().expectProjected();
    expect(office.taken).toEqual([]);
  });

  test("keeps what was in the folder before, and takes no command from it", () => {
    const office = new Office();
    put(office.path("log.md"), "- 09:00 lead — from another squad\n");
    expect([office.sync().taken, office.kept()]).toEqual([[], "- 09:00 lead — from another squad\n"]);
  });

  test("follows no link, and moves it aside", () => {
    const office = working();
    const outside = putAll(scratch(), { "notes.md": "lead — a secret\n" });
    for (const [name, target] of [
      ["log.md", join(outside, "notes.md")],
      ["charters", outside],
      [".draft", join(outside, "notes.md")],
    ]) {
      rmSync(office.path(name), { recursive: true, force: true });
      symlinkSync(target, office.path(name));
    }
    office.sync();
    expect([...treeOf(outside)]).toEqual([["notes.md", "lead — a secret\n"]]);
    expect(office.taken).toEqual([]);
    expect(office.reports.map((report) => readlinkSync(office.path(/kept as (\S+):/.exec(report)[1])))).toEqual([
      outside,
      join(outside, "notes.md"),
    ]);
    for (const [file, text] of registryFilesOf(office.squad)) expect(office.read(file)).toBe(text);
  });

  test("is refused through a linked .escouade, and in a project that is gone", () => {
    const office = new Office();
    const outside = scratch();
    symlinkSync(outside, join(office.project, ".escouade"));
    expect(() => office.sync()).toThrow(/\.escouade is a symbolic link/);
    expect(readdirSync(outside)).toEqual([]);
    rmSync(office.project, { recursive: true });
    expect(() => office.sync()).toThrow("is not there");
  });
});

describe("a handoff", () => {
  const receive = (office, text) => {
    office.play([{ type: "handoff-received", name: "mason", text }]);
    return office.sync();
  };

  test("is the leaver's file only if it was written since it was asked for", () => {
    const office = working();
    office.write("handoffs/mason.md", Buffer.from("\ufeffMine\r\n", "utf16le"));
    utimesSync(office.path("handoffs/mason.md"), 100, 100);
    expect([99_000, 101_000].map((since) => office.registry.handoffOf("mason", since))).toEqual(["Mine\n", undefined]);
    expect(() => office.registry.handoffOf("../../x", 0)).toThrow("outside the registry");
  });

  test("that was a reply is written, is never taken for the next one's, and is kept when that comes", () => {
    const office = receive(working(), "First");
    expect(office.registry.handoffOf("mason", office.at)).toBeUndefined();
    receive(office, "Second").expectProjected();
    expect([office.read("handoffs/mason-v1.md"), office.read("handoffs/mason.md")]).toEqual(["First\n", "Second\n"]);
  });

  test("that a teammate wrote is never written over", () => {
    const office = receive(working(), "First");
    office.write("handoffs/mason.md", "Notes of my own");
    receive(office, "Second").restart().sync();
    expect([office.read("handoffs/mason.md"), office.reports]).toEqual(["Notes of my own", []]);
  });
});

describe("archiving", () => {
  function dissolving() {
    const office = working();
    office.write("handoffs/csv-findings.md", "Found");
    office.command({ type: "dissolve", abort: true });
    office.run(({ what }) => (what === "archive" ? "hold" : undefined));
    office.archive = office.registry.archivePath(office.squad);
    office.play([{ type: "archive-begun", path: office.archive }]);
    return office;
  }
  const allOf = (office) => registryFilesOf(office.squad).set("handoffs/csv-findings.md", "Found");

  test("moves everything to a free folder named after the mission and the day", () => {
    const office = dissolving();
    office.registry.archive(office.squad);
    office.sync();
    expect(office.archive).toBe(join(office.project, ".escouade-archive", "export-2026-03-02"));
    expect(treeOf(office.archive)).toEqual(allOf(office));
    expect([readdirSync(office.project), treeOf(office.data).size]).toEqual([[".escouade-archive"], 0]);
    expect(office.registry.archivePath(office.squad)).toBe(`${office.archive}-2`);
  });

  test("can be repeated after a crash at any point", () => {
    let step = 0;
    for (let hasDied = true; hasDied; step++) {
      const office = dissolving();
      hasDied = diesAt(step, () => office.registry.archive(office.squad));
      office.restart().registry.archive(office.squad);
      expect(treeOf(office.archive), `step ${step}`).toEqual(allOf(office));
      expect(existsSync(office.folder)).toBe(false);
    }
    expect(step).toBeGreaterThan(8);
  });

  test("finishes a copy that was cut short, and keeps an edit that came too late", () => {
    const office = dissolving();
    put(join(office.archive, "handoffs/csv-findings.md"), "Fou");
    office.append("inbox.md", "mason — one more thing\n");
    office.registry.archive(office.squad);
    const tree = treeOf(office.archive);
    const kept = [...tree.keys()].find((file) => file.startsWith("inbox.kept-"));
    expect(tree).toEqual(allOf(office).set(kept, "# Inbox\n\nmason — one more thing\n"));
  });

  test("leaves the registry where it is if the archives' folder is a link", () => {
    const office = dissolving();
    symlinkSync(scratch(), dirname(office.archive));
    expect(() => office.registry.archive(office.squad)).toThrow("is a symbolic link");
    expect(office.read("handoffs/csv-findings.md")).toBe("Found");
  });
});

test("an older .escouade/.gitignore that hides the workflows is pointed out, and the registry's own is not", () => {
  const office = working();
  expect([readFileSync(office.path(".gitignore"), "utf8"), registryWarnings(office.project)]).toEqual(["*\n", []]);
  put(join(office.project, ".escouade/.gitignore"), "*\n");
  expect(registryWarnings(office.project)).toEqual([expect.stringContaining("hides the workflow files")]);
});

describe("lessons", () => {
  const archived = (files) => dirname(putAll(join(scratch(), ".escouade-archive"), files));

  test("quote the latest reports, then the latest version of each charter", () => {
    const project = archived({
      "zip-2026-01-01/AAR.md": "Too old",
      "b-2026-01-02/AAR.md": Buffer.from("\ufeff## What to change\r\nLess chatter", "utf16le"),
      "a-2026-01-03/charters/mason-v9.md": "Superseded",
      "a-2026-01-03/charters/mason-v10.md":
        "## Purpose\nEncode.\n## File ownership\nOWN: src\n## Output contract\nA file.",
      "a-2026-01-03/charters/forge-v1.md": "A dispatch",
      "a-2026-01-04-2/AAR.md": "Latest",
      "README-2026-02-02": "No archive",
    });
    expect(lessonsIn(project)).toBe(`From a-2026-01-04-2/AAR.md:
> Latest

From b-2026-01-02/AAR.md:
> ## What to change
> Less chatter

From a-2026-01-03/charters/mason-v10.md:
> ## Purpose
> Encode.
> ## Output contract
> A file.`);
  });

  test("are bounded, and a long section does not crowd out the next", () => {
    const report = `## Per teammate\n${"| row |\n".repeat(9000)}## What to change\nLess chatter`;
    const charters = Array.from({ length: 30 }, (_, rank) => [
      `m-2026-01-0${rank % 3}/charters/c${rank}-v1.md`,
      "a\n".repeat(9000),
    ]);
    const lessons = lessonsIn(archived({ "m-2026-01-01/AAR.md": report, ...Object.fromEntries(charters) }));
    expect(lessons.length).toBeLessThanOrEqual(16_000);
    expect(lessons).toContain("> Less chatter");
    expect(lessons).toContain("/charters/c");
  });

  test("come from no link, and are empty with no archive", () => {
    const project = scratch();
    const outside = putAll(scratch(), { "AAR.md": "A secret", "a-v1.md": "A secret" });
    expect(lessonsIn(project)).toBe("");
    const archive = join(project, ".escouade-archive/m-2026-01-01");
    mkdirSync(archive, { recursive: true });
    symlinkSync(outside, `${archive}-2`);
    symlinkSync(outside, join(archive, "charters"));
    symlinkSync(join(outside, "AAR.md"), join(archive, "AAR.md"));
    expect(lessonsIn(project)).toBe("");
  });
});
