import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { bsd } from "../../../src/base/process/bsd.ts";
import { coalesce } from "../../../src/base/process/coalesce.ts";
import { membersOf } from "../../../src/base/process/members.ts";
import { processTable } from "../../../src/base/process/process-table.ts";
import { startProcess } from "../../../src/base/process/start.ts";
import { endTree } from "../../../src/base/process/tree.ts";

/** Longer than any test may take, so a test that waits for it fails. */
const FOREVER = 600_000;
const env = { PATH: process.env.PATH };

/** Asks `ps`, and not the code under test. */
function living(pids) {
  const { stdout } = spawnSync("ps", ["-o", "pid=,state=", "-p", pids.join(",")], { encoding: "utf8" });
  return [...stdout.matchAll(/(\d+) +[^Z ]/g)].map(([, pid]) => Number(pid));
}

/** Starts a script, and waits until it has printed `count` pids. */
async function start(script, count = 1, extra = {}) {
  const mark = randomUUID();
  const cwd = scratch();
  const { child, identity } = startProcess({ command: ["sh", "-c", script], env: { ...env, ...extra }, cwd, mark });
  const exited = once(child, "exit");
  const tree = { mark, pid: child.pid, identity };
  onTestFinished(() => endTree(tree, 0));
  const pids = [];
  for await (const line of createInterface(child.stdout)) if (pids.push(Number(line)) === count) break;
  return { tree, pids, exited, cwd };
}

const SLEEPER = "sh -c 'echo $$; exec sleep 120'";
const DEAF = `sh -c 'trap "" TERM; echo $$; exec sleep 120'`;
/** Runs a command in a session of its own, as `setsid` does where there is one. */
const APART = `node -e 'require("child_process").spawn(process.argv[1], process.argv.slice(2), { detached: true, stdio: "inherit" }).unref()' --`;

describe.skipIf(process.platform === "win32").each([
  ["this system", processTable],
  ["ps", bsd],
])("ending a tree through %s", (_, system) => {
  test("ends children, orphans, and those that left the group or lost the mark, and no other tree", async () => {
    const other = await start(SLEEPER);
    const { tree, pids } = await start(
      `${SLEEPER} & (${SLEEPER} &); (env -i ${SLEEPER} &); ${APART} ${SLEEPER}; echo $$; wait`,
      5,
    );
    expect(living(pids)).toHaveLength(5);
    expect(await endTree({ mark: tree.mark }, FOREVER, system)).toEqual([]);
    expect(living([...pids, ...other.pids])).toEqual(other.pids);
  });

  test("lets a process clean up, even a stopped one", async () => {
    const { tree, pids, cwd } = await start("trap 'sleep 0.1 && touch clean; exit' TERM; echo $$; read line");
    process.kill(pids[0], "SIGSTOP");
    expect(await endTree(tree, FOREVER, system)).toEqual([]);
    expect(existsSync(join(cwd, "clean"))).toBe(true);
  });

  test("kills what ignores the request, and what that forks meanwhile", async () => {
    const script = `trap "" TERM; echo $$ | tee forks; while :; do env -i sleep 120 & echo $! >> forks; sleep 0.01; done`;
    const { tree, pids, cwd } = await start(script);
    expect(await endTree(tree, 100, system)).toEqual([]);
    expect(living([...pids, ...readFileSync(join(cwd, "forks"), "utf8").trim().split("\n")])).toEqual([]);
  });

  test("remembers an unmarked child after its parent has died", async () => {
    const { tree, pids } = await start(`env -i ${DEAF} & wait`);
    expect(await endTree(tree, 50, system)).toEqual([]);
    expect(living(pids)).toEqual([]);
  });
});

describe.skipIf(process.platform === "win32")("a tree", () => {
  test("that dropped its mark is known by its pid and identity, and never by its pid alone", async () => {
    const { tree, pids } = await start(`exec env -i ${SLEEPER}`);
    for (const identity of [undefined, null, "another-boot:1", `${tree.identity}0`.replace(/^\d/, "9")])
      expect(await endTree({ mark: randomUUID(), pid: tree.pid, identity }, 0)).toEqual([]);
    expect(living(pids)).toEqual(pids);
    await endTree(tree, FOREVER);
    expect(living(pids)).toEqual([]);
  });

  test("whose leader has exited still loses its unmarked orphans", async () => {
    const { tree, pids, exited } = await start(`env -i ${SLEEPER} &`);
    await exited;
    await endTree(tree, FOREVER);
    expect(living(pids)).toEqual([]);
  });

  test("that shares a group with strangers ends alone", async () => {
    const mark = randomUUID();
    const { pids, tree } = await start(`ESCOUADE_AGENT_MARK=${mark} ${SLEEPER} & exec sleep 120`);
    // Its parent never waits for it, so it stays a zombie, which counts as gone.
    expect(await endTree({ mark }, FOREVER)).toEqual([]);
    expect(living([...pids, tree.pid])).toEqual([tree.pid]);
  });

  test("cannot fork between the last look and the kill", async () => {
    const { tree } = await start(`exec ${DEAF}`);
    const states = [];
    async function send(order, pids) {
      if (order === "kill")
        states.push(execFileSync("ps", ["-o", "state=", "-p", pids.join(",")], { encoding: "utf8" })[0]);
      await processTable.send(order, pids);
    }
    expect(await endTree(tree, 0, { ...processTable, send })).toEqual([]);
    expect(states[0]).toBe("T");
  });

  test("ends among fifty at once", async () => {
    const all = await Promise.all(Array.from({ length: 50 }, () => start(`${SLEEPER} & wait`)));
    expect((await Promise.all(all.map(({ tree }) => endTree(tree, FOREVER)))).flat()).toEqual([]);
    expect(living(all.flatMap(({ tree, pids }) => [tree.pid, ...pids]))).toEqual([]);
  });

  test("reports what outlives the kill, and what could not be looked for", async () => {
    const { tree } = await start(SLEEPER);
    expect(await endTree(tree, 0, { ...processTable, list: () => Promise.reject(new Error("No ps")) })).toEqual([
      tree.pid,
    ]);
    const { tree: other, pids } = await start(`exec ${SLEEPER}`);
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
    const survivors = await endTree(other, 0, { ...bsd, send: async () => {} });
    clock.mockRestore();
    expect(survivors).toEqual(pids);
  });

  /** The source is TypeScript, which Node 20 cannot run as it is. */
  async function program(source) {
    const folder = fileURLToPath(new URL("../../../src/base/process/", import.meta.url));
    const input = put(join(scratch(), "source.js"), source.replaceAll('"./', `"${folder}`));
    const file = join(scratch(), "program.cjs");
    await build({ input, platform: "node", output: { file, format: "cjs" } });
    return file;
  }

  test("is ended by a process that it started, which spares itself and its own agents", async () => {
    const supervisor = await program(`
      import { startProcess } from "./start.ts";
      import { endTree } from "./tree.ts";
      const { child } = startProcess({ command: ["sleep", "120"], env: process.env, cwd: ".", mark: process.env.NEXT });
      endTree({ mark: process.env.ESCOUADE_AGENT_MARK }, 0).then(() => console.log(process.pid + "\\n" + child.pid));`);
    const { pids, tree } = await start(`node ${supervisor} & wait`, 2, { NEXT: randomUUID() });
    expect(living([tree.pid, ...pids]).sort()).toEqual(pids.sort());
  });

  test("tells a process with a clean environment which agent it is under", async () => {
    const asker = await program(`
      import { spawnedAgentAbove } from "./ancestors.ts";
      import { bsd } from "./bsd.ts";
      console.log(spawnedAgentAbove(), bsd.variableAbove("ESCOUADE_AGENT_ID"));`);
    const script = `env -i sh -c '${process.execPath} ${asker}; true'; true`;
    const options = { env: { ...env, ESCOUADE_AGENT_ID: "a1" }, encoding: "utf8" };
    expect(execFileSync("sh", ["-c", script], options)).toBe("a1 a1\n");
  });

  test("is known to ps by the moment of its start", async () => {
    const since = Date.now();
    const child = spawn("sleep", ["120"], { env });
    onTestFinished(() => child.kill());
    const identity = bsd.identityOf(child.pid, since);
    const found = (await bsd.list()).find(({ pid }) => pid === child.pid);
    expect(bsd.hasIdentity(found, identity)).toBe(true);
    expect(bsd.hasIdentity({ ...found, startedAt: found.startedAt + 60_000 }, identity)).toBe(false);
  });
});

test("a program that is missing has no pid, and says so", async () => {
  const mark = randomUUID();
  const { child, identity } = startProcess({ command: [join(scratch(), "missing")], env, cwd: scratch(), mark });
  const [error] = await once(child, "error");
  expect([error.code, identity, await endTree({ mark }, FOREVER)]).toEqual(["ENOENT", null, []]);
});

test("a pid that is used again brings in neither its new holder nor that one's children", () => {
  const row = (pid, parent, group, startedAt) => ({ pid, parent, groups: [group], startedAt, isZombie: false });
  const pidsAmong = (...all) => membersOf(all, [], new Map([[10, 100]]), 2).living.map(({ pid }) => pid);
  expect(pidsAmong(row(10, 1, 10, 100), row(11, 10, 11, 150))).toEqual([10, 11]);
  expect(pidsAmong(row(10, 1, 10, 200), row(11, 10, 10, 250))).toEqual([]);
  // On Windows, the child of an earlier holder still names it as its parent.
  expect(pidsAmong(row(10, 1, 1, 100), row(11, 10, 10, 50))).toEqual([10]);
});

test("callers share a look, but never one that began before they asked", async () => {
  let looks = 0;
  let late;
  const look = coalesce(async () => {
    late ??= look();
    if (++looks === 2) throw new Error("Failed");
    return looks;
  }, 0);
  expect(await Promise.all([look(), look(), look()])).toEqual([1, 1, 1]);
  await expect(late).rejects.toThrow("Failed");
  expect(await look()).toBe(3);
});
