// Finds what would stop a harness from running, without starting it.
import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import { spawnProgram } from "../../base/process/spawn.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { Running } from "../../harness/kit/running.ts";
import type { Obstacle } from "../../harness/kit/setup.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { findProgram } from "../../store/installation/programs.ts";

const NODE_SCRIPT = /^#!\S*env\s+(?:-S\s+)?node\b/;

function isNodeScript(path: string): boolean {
  if (/\.cmd$/i.test(path)) return true;
  try {
    const file = openSync(path, "r");
    const start = Buffer.alloc(64);
    readSync(file, start);
    closeSync(file);
    return NODE_SCRIPT.test(start.toString());
  } catch {
    return false;
  }
}

/** The version of the Node that a script would find, which is most often the one that runs Escouade. */
function nodeOnPath(host: Host): string | undefined {
  const node = findProgram("node", host);
  if (node === undefined) return undefined;
  if (realpathSync(node) === realpathSync(process.execPath)) return process.versions.node;
  const { stdout } = spawnProgram.sync(node, ["--version"], { env: host.env, encoding: "utf8", timeout: 5000 });
  return /^v([\d.]+)/.exec(stdout ?? "")?.[1];
}

/** The machine as the harness will see it. */
export const hostOf = (running: Running, host: Host): Host => ({ ...host, env: { ...host.env, ...running.env } });

export function obstacleTo({ harness, label, running }: Adapter, spawner: Host): Obstacle | undefined {
  const setting = `\`harnesses.${harness}.command\` in config.yml`;
  const unknown = `Escouade does not know how to run ${label}.`;
  if (!running) return { message: unknown, fix: `If it speaks ACP, give its command as ${setting}.` };
  const { command, install, oldestNode, login } = running;
  const [name] = command;
  const host = hostOf(running, spawner);

  const program = findProgram(name, host);
  if (program === undefined) {
    const fix = install ? `Run \`${install}\`.` : `Install it, or correct ${setting}.`;
    return { message: `${label} is run by \`${name}\`, which was not found.`, fix };
  }
  if (oldestNode !== undefined && isNodeScript(program)) {
    const version = nodeOnPath(host);
    if (version === undefined || Number.parseInt(version, 10) < oldestNode) {
      return {
        message: `\`${name}\` needs Node ${oldestNode} or later, and the PATH has ${version ?? "none"}.`,
        fix: `Put a newer one first on the PATH, as \`nvm install ${oldestNode}\` does.`,
      };
    }
  }
  if (login && login.billing(host, readSettings) === undefined)
    return { message: `${label} is not logged in.`, fix: login.fix };
  return undefined;
}
