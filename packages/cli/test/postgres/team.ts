// Machines, each a home of its own whose commands are real processes, around one real database.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { Home } from "../../../engine/test/support/home.ts";
import { startCluster } from "./cluster.mjs";

/** One server for a file's tests. */
export function useCluster() {
  const cluster = {};
  beforeAll(async () => void Object.assign(cluster, await startCluster()), 60_000);
  afterAll(() => cluster.remove?.(), 60_000);
  return cluster;
}

export function machine({ url }, person, name = `${person}-laptop`, home = new Home()) {
  const plain = home.env.bind(home);
  const own = { ESCOUADE_SYNC: url, ESCOUADE_PERSON: person, ESCOUADE_MACHINE: name };
  return Object.assign(home, {
    env: (extra) => plain({ ...own, ...extra }),
    /** What it printed, once it has succeeded. */
    async ok(args, options) {
      const { status, stdout, stderr } = await home.start([...args, "--json"], options);
      expect([args, status === 0 || stderr]).toEqual([args, true]);
      return JSON.parse(stdout);
    },
    sync: (options) => home.ok(["sync"], options),
    everyone: (...args) => home.ok(["replay", "--everyone", ...args]),
    alone: (...args) => home.ok(["replay", "--all", ...args]),
  });
}

/** Without what says where it is: the team knows a project by its remote, and a file by its machine. */
export const placeless = (value) =>
  JSON.parse(JSON.stringify(value), (key, part) =>
    ["project", "person", "machine", "file", "folder"].includes(key) ? undefined : part,
  );

/** Sums of floats depend on their order in the last digits. */
export const nearly = (value) =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    typeof part === "number" && !Number.isInteger(part) ? expect.closeTo(part, 6) : part,
  );

/** Stands between a machine and the server. From the first parcel with a session in it, it holds back what is sent. */
export async function slowLink({ url }, { isHolding = true } = {}) {
  const target = new URL(url);
  const sockets = [];
  const waiting = [];
  const link = { isHeld: false, received: 0 };
  const server = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    sockets.push(near, far);
    for (const socket of [near, far]) socket.on("error", () => {});
    far.on("data", (bytes) => (link.received += bytes.length)).pipe(near);
    near.on("close", () => link.isHeld || far.end());
    near.on("data", (bytes) => {
      link.isHeld ||= isHolding && bytes.includes('"kind":"session"');
      if (link.isHeld) waiting.push(() => far.write(bytes));
      else far.write(bytes);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void [server.close(), sockets.map((socket) => socket.destroy())]);
  return Object.assign(link, {
    url: url.replace(`:${target.port}/`, `:${server.address().port}/`),
    release() {
      [isHolding, link.isHeld] = [false, false];
      for (const send of waiting.splice(0)) send();
    },
  });
}

/** A copy of a transcript on another machine, which can go on there. */
export const carried = (session, home) =>
  Object.assign(home.session({ id: session.id, at: session.at }), {
    records: session.records.map((record) => ({ ...record, cwd: home.project })),
  });
