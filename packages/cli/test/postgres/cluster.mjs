// A real PostgreSQL on loopback, in a folder of its own, for the tests and the benchmark.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";
export const PASSWORD = "s3cr/et@w0rd";

function programsFolder() {
  const installed = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [...process.env.PATH.split(delimiter), ...installed.map((version) => join(DEBIAN, version, "bin"))];
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (!found) throw new Error("PostgreSQL is not installed. Install it, or put the folder of its initdb on PATH.");
  return dirname(realpathSync(join(found, "initdb")));
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The server refuses to run as root. */
function owner() {
  const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
}

export async function startCluster() {
  const bin = programsFolder();
  const port = await freePort();
  const user = owner();
  const folder = mkdtempSync(join(tmpdir(), "escouade-postgres-"));
  const data = join(folder, "data");
  const env = { PATH: process.env.PATH, HOME: folder, LC_ALL: "C", PGCLIENTENCODING: "UTF8" };
  const run = (program, args, options) => {
    const { status, stdout, stderr } = spawnSync(join(bin, program), args, {
      env,
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      ...options,
    });
    if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
    return stdout;
  };
  const control = (...args) => run("pg_ctl", ["--pgdata", data, "--log", join(folder, "log"), "--wait", ...args], user);

  writeFileSync(join(folder, "password"), PASSWORD);
  chmodSync(join(folder, "password"), 0o644);
  if (user.uid) chownSync(folder, user.uid, user.gid);
  run(
    "initdb",
    ["-D", data, "-U", "team", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync"],
    user,
  );
  const start = () => control("start", "-o", `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`);
  /** As a power cut would. */
  const crash = () => control("stop", "--mode=immediate");
  start();

  const urlOf = (name) => `postgres://team:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`;
  const psql = (url, sql) => run("psql", ["--no-psqlrc", "-qAt", "--set=ON_ERROR_STOP=1", "-c", sql, url]);
  let count = 0;
  return {
    port,
    start,
    crash,
    programOf: (name) => join(bin, name),
    /** An empty one. */
    database(options = "") {
      const name = `history${++count}`;
      psql(urlOf("postgres"), `CREATE DATABASE ${name} ${options}`);
      const url = urlOf(name);
      return {
        url,
        name,
        run: (sql) => psql(url, sql),
        rows: (query) => JSON.parse(psql(url, `SELECT coalesce(json_agg(q), '[]') FROM (${query}) q`)),
        dump: () => run("pg_dump", ["--data-only", url]),
      };
    },
    remove() {
      if (existsSync(join(data, "postmaster.pid"))) crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
