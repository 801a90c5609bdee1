// A copy of the built package in a sandbox, which a test can take away as a user would.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export class Escouade {
  #sandbox;
  #folder;
  #command;

  constructor(sandbox) {
    this.#sandbox = sandbox;
    this.#folder = join(sandbox.folder, "escouade");
    this.#command = [process.execPath, join(this.#folder, "bin/escouade.cjs")];
    // A brake that is late lets the agent pass, and no test may depend on the machine's speed.
    sandbox.env.ESCOUADE_BRAKE_MS = "8000";
    this.data = join(sandbox.home, ".escouade");
    for (const name of ["package.json", "bin", "dist"])
      cpSync(join(ROOT, name), join(this.#folder, name), { recursive: true });
    // The sandboxes are in memory, and this is most of one.
    onTestFinished(() => this.remove());
  }

  /** Runs a command that has to succeed, and gives what it printed. */
  run(args, env) {
    return this.#sandbox.output([...this.#command, ...args], env);
  }

  async json(args, env) {
    return JSON.parse(await this.run([...args, "--json"], env));
  }

  /** For a command that gives its answer even when it fails. */
  async answer(args) {
    return JSON.parse((await this.#sandbox.run([...this.#command, ...args, "--json"])).stdout);
  }

  doctor() {
    return this.answer(["doctor"]);
  }

  /** The harnesses whose hooks fire, according to `doctor`. */
  async firing() {
    const { findings } = await this.doctor();
    return findings.filter(({ check, status }) => check === "hooks" && status === "ok").map(({ harness }) => harness);
  }

  /** The harnesses whose hooks have left facts. */
  spooled() {
    const spool = join(this.data, "spool");
    return existsSync(spool) ? readdirSync(spool) : [];
  }

  /** From now on, the event of each hook is noted for `fired`. */
  tapHooks() {
    const bin = join(this.#folder, "bin");
    renameSync(join(bin, "escouade.cjs"), join(bin, "real.cjs"));
    cpSync(fileURLToPath(new URL("hook-tap.cjs", import.meta.url)), join(bin, "escouade.cjs"));
    writeFileSync(join(bin, "fired"), "");
  }

  fired() {
    return new Set(readFileSync(join(this.#folder, "bin/fired"), "utf8").split("\n"));
  }

  remove() {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
