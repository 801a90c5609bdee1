// A home whose harnesses are the scripted agent, run by the built supervisor.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Installation, manageAgents, onDisk, spawnAgents, withOutsideAdapters } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { expect } from "vitest";
import { beforeRemoval, put } from "../../../../test/support/scratch.ts";
import { isSupervised } from "../../../engine/src/store/journal/lock.ts";
import { BIN, Home, MINUTE } from "../../../engine/test/support/home.ts";

export const AGENT = [process.execPath, join(BIN, "../../test/support/scripted-agent.mjs")];
export const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });
export const script = (...steps) => JSON.stringify(steps);

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // One that nobody has reaped still takes signals.
    return process.platform !== "linux" || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export class AgentHome extends Home {
  constructor(agents = {}, harnesses = {}) {
    super();
    const commands = { scripted: [], loading: ["--loads"], mute: ["--mute"], ...harnesses };
    const named = Object.entries(commands).map(([name, flags]) => [name, { command: [...AGENT, ...flags] }]);
    this.configure(JSON.stringify({ harnesses: Object.fromEntries(named), agents: { graceSeconds: 0.3, ...agents } }));
    beforeRemoval(async () => {
      for (const pid of new Set(this.heard("supervisor"))) if (this.runs(pid)) process.kill(pid);
      await soon(() => isSupervised(this.data) || this.heard("supervisor").some((pid) => this.runs(pid))).toBe(false);
    });
  }

  installation() {
    const supervisorModule = join(BIN, "../../dist/lib/supervisor.cjs");
    return { ...super.installation(), host: { home: this.path, env: this.env() }, supervisorModule };
  }

  /** What the agents have written down under one key. */
  heard(key, agent) {
    const file = join(this.path, "heard.jsonl");
    const entries = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1).map(JSON.parse) : [];
    return entries.filter((entry) => key in entry && (agent ?? entry.agent) === entry.agent).map((entry) => entry[key]);
  }

  /** The pid of a process that has ended may be a stranger's by now. */
  runs(pid) {
    if (process.platform !== "linux") return isAlive(pid);
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${this.path}`);
    } catch {
      return false;
    }
  }

  /** Until its supervisor has gone, the files of the data folder may come and go. */
  untilQuiet() {
    return soon(() => this.heard("supervisor").some((pid) => this.runs(pid))).toBe(false);
  }

  get survivors() {
    return this.heard("pid").filter((pid) => this.runs(pid));
  }

  /** A session whose hooks are installed and have fired, so that its wake-ups are posted. */
  hookedParent() {
    const payload = { hook_event_name: "UserPromptSubmit", session_id: "parent", cwd: this.project, prompt: "Go." };
    this.escouade(["install", "claude", "--yes"]);
    this.escouade(["hook", "claude"], { input: JSON.stringify(payload) });
    return { harness: "claude", session: "parent" };
  }

  release(file = "go") {
    put(join(this.path, file), "");
  }

  async crash() {
    const pid = this.heard("supervisor").at(-1);
    if (pid === undefined || !this.runs(pid)) return;
    process.kill(pid, "SIGKILL");
    await soon(() => isAlive(pid)).toBe(false);
  }

  /** In this process, which saves starting one for each command. */
  as(parent, action) {
    const program = Effect.provide(action({ parent, spawned: undefined, folder: this.project }), onDisk);
    return this.run(Effect.flatMap(withOutsideAdapters, (all) => Effect.provideService(program, Installation, all)));
  }

  async spawn(task, { parent = null, role, ...terms } = {}) {
    const members = typeof task === "string" ? [{ task, role }] : task;
    const work = { members, isTeam: typeof task !== "string" };
    return (await this.as(parent, (caller) => spawnAgents(caller, work, { harness: "scripted", ...terms }))).id;
  }

  errand(name, ...args) {
    return this.as(null, (caller) => manageAgents[name](caller, ...args));
  }

  async check(id) {
    return (await this.errand("check", id)).members[0];
  }

  /** Waits, and gives the agent as it then stands, with its result if it has one. */
  async outcome(id) {
    const [agent] = (await this.errand("wait", id, MINUTE)).members;
    return agent.endedAt === null ? agent : (await this.errand("results", id)).members[0];
  }

  async play(steps, terms) {
    return this.outcome(await this.spawn(script(...steps), terms));
  }
}
