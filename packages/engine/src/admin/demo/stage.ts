// A repository and a home folder for the demo, which share nothing with the user's own.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reasonOf } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { runGitSync } from "../../base/git/run.ts";
import type { Host } from "../../harness/kit/host.ts";
import { dataFolderOf } from "../../store/installation/data-folder.ts";
import { isSupervised } from "../../store/journal/lock.ts";
import { DEMOS, HARNESS } from "./project.ts";

const POLL_MS = 25;
/** An idle supervisor exits well within this time. */
const PATIENCE_MS = 5000;
const SYSTEM = /^(?:SystemRoot|ComSpec|PATHEXT|TMPDIR|TMP|TEMP|TZ|LANG)$/i;

interface DemoStage {
  readonly host: Host;
  readonly project: string;
  /** The mission or the plan. */
  readonly file: string;
  /** Removes the home folder once its supervisor has left. The repository stays, to be looked at. */
  readonly clear: () => Promise<void>;
}

function hostIn(home: string, { env }: Host): Host {
  const system = Object.entries(env).filter(([name]) => SYSTEM.test(name));
  // The checks need `node`.
  const PATH = [dirname(process.execPath), env.PATH ?? []].flat().join(delimiter);
  return { home, env: { ...Object.fromEntries(system), PATH, HOME: home, USERPROFILE: home } };
}

function commitAll(cwd: string, { env }: Host): void {
  const git = (...args: string[]) => runGitSync(cwd, args, { env: { ...env, GIT_CONFIG_NOSYSTEM: "1" } });
  git("init", "--initial-branch=main");
  git("add", ".");
  git("config", "user.name", "Demo");
  git("config", "user.email", "demo@example.com");
  git("commit", "-m", "Open the shop");
}

/** `agentModule` is the path of the built `agent-process.ts`. */
export function setDemoStage(user: Host, agentModule: string, demo: keyof typeof DEMOS): DemoStage {
  const { file, files } = DEMOS[demo];
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "escouade-demo-")));
  const host = hostIn(join(root, "home"), user);
  const project = join(root, "shop");
  const dataFolder = dataFolderOf(host);
  try {
    const config = { harnesses: { [HARNESS]: { command: [process.execPath, agentModule] } } };
    writeAtomically(join(dataFolder, "config.yml"), JSON.stringify(config));
    for (const [path, text] of Object.entries(files)) writeAtomically(join(project, path), text);
    commitAll(project, host);
  } catch (error) {
    rmSync(root, { recursive: true, force: true });
    throw new Error(`Cannot make the demo's repository, which needs git: ${reasonOf(error)}.`, { cause: error });
  }
  return {
    host,
    project,
    file: join(project, file),
    async clear() {
      for (let waited = 0; waited < PATIENCE_MS && isSupervised(dataFolder); waited += POLL_MS) await sleep(POLL_MS);
      // A supervisor that is still running exits once its lock is gone.
      rmSync(host.home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
