// A throw-away home with a project in it, and the two ways to replay it: in this process, or with the built command.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ALWAYS } from "@escouade/engine/core";
import {
  applySetup,
  Installation,
  inMemory,
  listHistory,
  onDisk,
  openQuestions,
  replay,
} from "@escouade/engine/runtime";
import { Effect, Layer, ManagedRuntime } from "effect";
import { put, putAll, scratch } from "../../../../test/support/scratch.ts";
import { SHOP } from "../../../../test/support/workflows.ts";
import { Transcript } from "../../../adapters-claude/test/transcript.ts";
import { adapters } from "../../../cli/src/shell/adapters.ts";

export const BIN = fileURLToPath(new URL("../../../../bin/escouade.cjs", import.meta.url));
export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;

export class Home {
  adapters = adapters;

  constructor(files = SHOP, name = "shop") {
    this.path = scratch();
    this.data = join(this.path, ".escouade");
    this.project = putAll(join(this.path, name), files);
  }

  /** A transcript that `save` writes where the harness would. */
  session(options = {}) {
    const transcript = new Transcript({ cwd: this.project, ...options });
    transcript.path = join(
      this.path,
      ".claude",
      "projects",
      transcript.cwd.replace(/[^A-Za-z0-9]/g, "-"),
      `${transcript.id}.jsonl`,
    );
    return transcript;
  }

  configure(text) {
    put(join(this.data, "config.yml"), text);
  }

  git(...args) {
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.test", ...args], {
      cwd: this.project,
      env: this.env(),
      stdio: "pipe",
    });
  }

  installation() {
    return {
      host: { home: this.path, env: {} },
      dataFolder: this.data,
      adapters: this.adapters,
      loadKit: () => import("../../src/adapter.ts"),
      build: "test",
    };
  }

  run(program) {
    return Effect.runPromise(Effect.provideService(program, Installation, this.installation()));
  }

  /** `install` or `uninstall` in this process. With no name, for every harness. */
  setUp(direction, ...names) {
    const chosen = this.adapters.filter(({ harness }) => names.length === 0 || names.includes(harness));
    const program = { node: process.execPath, script: BIN, platform: process.platform };
    return this.run(applySetup({ direction, adapters: chosen, program }));
  }

  /** With `fresh`, from an empty journal that is not kept. */
  async replay({ fresh = false, ...request } = {}) {
    const program = Effect.flatMap(listHistory, (listings) =>
      replay({ folder: this.project, all: false, window: ALWAYS, ...request }, listings),
    );
    return (await this.run(Effect.provide(program, fresh ? inMemory : onDisk))).postmortem;
  }

  env(extra) {
    return {
      PATH: process.env.PATH,
      HOME: this.path,
      USERPROFILE: this.path,
      TZ: "UTC",
      ESCOUADE_CATCH_UP: "off",
      ...extra,
    };
  }

  escouade(args, { env, bin = BIN, ...options } = {}) {
    return spawnSync(process.execPath, [bin, ...args], {
      cwd: this.project,
      env: this.env(env),
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      ...options,
    });
  }

  json(args, options) {
    return JSON.parse(this.escouade([...args, "--json"], options).stdout);
  }

  /** Without waiting, for when several must run at once or this process serves it. */
  start(args, { env } = {}) {
    const child = spawn(process.execPath, [BIN, ...args], { cwd: this.project, env: this.env(env) });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    return Object.assign(new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output }))), {
      child,
      output,
    });
  }
}

export const staysOf = ({ sessions }) => sessions.flatMap(({ stays }) => stays);

/** Stays in a few signs: `-` outside, `^` a return, `+` a lap, `!` past the maximum. */
export function way({ stays }) {
  return stays
    .map((stay) => `${stay.step ?? "-"}${stay.return ? "^" : ""}${stay.lap ? "+" : ""}${stay.overMax ? "!" : ""}`)
    .join(" ");
}

/** Each stay with its number of requests. */
export const bill = ({ stays }) => stays.map(({ step, requests }) => `${step ?? "-"}:${requests}`).join(" ");

/** Replays one scripted session. */
export async function replayed(script, files) {
  const home = new Home(files);
  script(home.session()).save();
  const postmortem = await home.replay({ fresh: true });
  return { ...postmortem, ...postmortem.sessions[0] };
}

/** The questions that MCP puts, to one follower that lives until `close`. With `fresh`, its journal is its own. */
export async function asking(home, { folder = home.project, fresh = false } = {}) {
  const stores = Layer.provideMerge(fresh ? inMemory : onDisk, Layer.succeed(Installation, home.installation()));
  const runtime = ManagedRuntime.make(stores);
  const questions = await runtime.runPromise(openQuestions(folder));
  return { ask: (question) => runtime.runPromise(question(questions)), close: () => runtime.dispose() };
}
