// A throw-away home with a project folder in it, and the only environment that its processes get.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFailed, onTestFinished } from "vitest";
import { requireLoopbackAlone } from "./namespace.js";
import { BRIDGES, NEWER_NODE, PROGRAMS } from "./programs.js";

const FAILED = fileURLToPath(new URL("../../../.cache/failed", import.meta.url));

export class Sandbox {
  #running = new Set();

  /** It goes with the namespace, once no detached process can write in it any more. */
  constructor() {
    requireLoopbackAlone(readFileSync("/proc/net/dev", "utf8"));
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-")));
    // The space finds any path that a hook's command leaves unquoted.
    this.home = join(this.folder, "my home");
    this.project = join(this.home, "shop");
    const bin = join(this.folder, "bin");
    const tmp = join(this.folder, "tmp");
    for (const folder of [this.project, bin, tmp]) mkdirSync(folder, { recursive: true });
    for (const [name, program] of Object.entries({ ...PROGRAMS, node: process.execPath }))
      symlinkSync(program, join(bin, name));
    this.env = {
      HOME: this.home,
      PATH: `${bin}:/usr/bin:/bin`,
      TMPDIR: tmp,
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      TZ: "UTC",
      NO_COLOR: "1",
    };
    onTestFinished(() => this.killAll());
    onTestFailed(() => this.#keep());
  }

  /** Makes the harness's command start this build of it. */
  provide({ name, program }) {
    const link = join(this.folder, "bin", name);
    rmSync(link);
    symlinkSync(PROGRAMS[program], link);
  }

  /** Puts the ACP bridges on the PATH, with a Node that they run on. */
  addBridges() {
    const bin = join(this.folder, "bridges");
    mkdirSync(bin);
    for (const [name, program] of Object.entries({ ...BRIDGES, node: NEWER_NODE }))
      symlinkSync(program, join(bin, name));
    this.env.PATH = `${bin}:${this.env.PATH}`;
  }

  /** Starts a program in the project. `ended` gives its status and all that it printed. */
  start([program, ...args], env = {}) {
    const child = spawn(program, args, {
      cwd: this.project,
      env: { ...this.env, PWD: this.project, ...env },
      // In a process group of its own, for `killAll`.
      detached: true,
    });
    child.on("spawn", () => this.#running.add(child)).on("exit", () => this.#running.delete(child));
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
    return { child, ended: once(child, "close").then(([status]) => ({ status, ...printed })) };
  }

  run(command, env) {
    const { child, ended } = this.start(command, env);
    child.stdin.end();
    return ended;
  }

  /** For a command that has to succeed. */
  async output(command, env) {
    const { status, stdout, stderr } = await this.run(command, env);
    if (status !== 0) throw new Error(`\`${command.join(" ")}\` ended with status ${status}:\n${stderr}${stdout}`);
    return stdout;
  }

  /** Ends what was started here and still runs, with its children. */
  killAll() {
    for (const { pid } of this.#running) process.kill(-pid, "SIGKILL");
  }

  #keep() {
    const kept = join(FAILED, basename(this.folder));
    cpSync(this.home, kept, { recursive: true, verbatimSymlinks: true });
    console.error(`A copy of this test's home folder is in ${kept}`);
  }
}
