// A squad with its registry on disk, and whoever edits it.
import fs, { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { assert, onTestFinished, vi } from "vitest";
import { scratch } from "../../../../test/support/scratch.ts";
import { registryFilesOf } from "../../src/project-files/registry/files.ts";
import { registryOf } from "../../src/project-files/registry/places.ts";
import { Registry } from "../../src/project-files/registry/registry.ts";
import { World } from "./squad-world.ts";

/** Everyone is at work: mason on T1 and tiler on T2. */
export const atWork = ({ what }) => (what === "work" ? "hold" : undefined);

export const treeOf = (folder) =>
  new Map(
    readdirSync(folder, { recursive: true })
      .filter((file) => statSync(join(folder, file)).isFile())
      .map((file) => [file.replaceAll("\\", "/"), readFileSync(join(folder, file), "utf8")]),
  );

export class Office extends World {
  /** The commands that the registry has had recorded, but for its reports. */
  taken = [];
  reports = [];

  constructor(mission) {
    super({ mission: { budget: { usd: 10, messages: 15 }, ...mission }, lead: "person" });
    // No test cuts the power, and waiting for the disk would be most of their time.
    const flush = vi.spyOn(fs, "fsyncSync").mockReturnValue();
    onTestFinished(() => flush.mockRestore());
    [this.project, this.data] = [scratch(), scratch()];
    this.folder = registryOf(this.project, "export");
    Object.assign(this.events[0], { project: this.project, checkout: this.project, registry: this.folder });
    this.restart();
  }

  restart() {
    this.crash();
    this.registry = new Registry(this.events[0], this.data);
    return this;
  }

  sync(around = (submit) => submit()) {
    this.registry.sync(
      () => this.squad,
      (actor, command) =>
        around(() => {
          const refusal = this.command(command, actor);
          if (command.type === "log" && actor.name === null) this.reports.push(command.text);
          else if (!refusal) this.taken.push({ by: actor.name, ...command });
          return refusal;
        }),
    );
    return this;
  }

  path = (file) => join(this.folder, file);
  read = (file) => readFileSync(this.path(file), "utf8");
  write = (file, content) => writeFileSync(this.path(file), content);
  append = (file, content) => appendFileSync(this.path(file), content);
  idOf = (name) => this.squad.seats.get(name).members.at(-1).id;
  taskOf = (id) => this.squad.tasks.get(id).task;
  texts = () => this.taken.map(({ text }) => text);

  /** Saves the file with replacements, and gives what was saved. */
  edit(file, replacements, seen = this.read(file)) {
    const saved = Object.entries(replacements).reduce((text, [old, next]) => {
      assert.include(text, old);
      return text.replace(old, () => next);
    }, seen);
    this.write(file, saved);
    return saved;
  }

  /** What the one report says was kept. */
  kept() {
    assert.lengthOf(this.reports, 1);
    return this.read(/kept as (\S+):/.exec(this.reports[0])[1]);
  }

  expectProjected() {
    this.sync();
    assert.deepEqual(treeOf(this.folder), registryFilesOf(this.squad));
  }
}

export const working = (mission) => new Office(mission).run(atWork).sync();

/** Runs `action` with each of the `node:fs` functions in `replacements` wrapped. */
export function withFs(replacements, action) {
  const real = Object.fromEntries(Object.keys(replacements).map((name) => [name, fs[name]]));
  for (const [name, wrap] of Object.entries(replacements))
    fs[name] = (...given) => wrap(() => real[name](...given), ...given);
  syncBuiltinESMExports();
  try {
    return action();
  } finally {
    Object.assign(fs, real);
    syncBuiltinESMExports();
  }
}

/** From its `step`th effect on, the process can do nothing. Gives whether it got that far. */
export function diesAt(step, action) {
  let count = 0;
  const effect = (act) => {
    if (count++ >= step) throw new Error("killed");
    return act();
  };
  try {
    withFs({ renameSync: effect, linkSync: effect, cpSync: effect, rmdirSync: effect }, () => action(effect));
  } catch (error) {
    if (count <= step) throw error;
  }
  return count > step;
}
