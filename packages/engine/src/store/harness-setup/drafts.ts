// The draft of a settings file is a copy of it, keys included, so none may outlast the command that wrote it.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn } from "../../base/files/private-files.ts";
import { targetOf } from "../../base/files/user-file.ts";
import { isAlive } from "../../base/is-alive.ts";

/** Those of the first release name no process. */
const DRAFT = /^\.escouade-(?:(\d+)-)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Its input ends when its parent does, however that comes about. */
const REMOVER = `process.stdin.resume().on("close", () => {
  for (const draft of process.argv.slice(1)) require("node:fs").rmSync(draft, { force: true });
});`;

export const draftBeside = (target: string): string =>
  join(dirname(target), `.escouade-${process.pid}-${randomUUID()}.tmp`);

/** A request to stop lets `write` finish. If this process is killed outright, another removes the drafts. */
export function withDrafts(drafts: readonly string[], write: () => void): void {
  const finishFirst = (): void => {};
  for (const signal of SIGNALS) process.on(signal, finishFirst);
  const remover = spawn(process.execPath, ["-e", REMOVER, ...drafts], {
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { ...process.env, NODE_OPTIONS: "" },
  });
  // Where it cannot start, the next command removes them.
  remover.on("error", () => {});
  try {
    write();
  } finally {
    for (const draft of drafts) rmSync(draft, { force: true });
    remover.kill();
    for (const signal of SIGNALS) process.off(signal, finishFirst);
  }
}

/** Removes the drafts that ended processes left beside these files. */
export function removeOldDrafts(files: readonly string[]): void {
  for (const file of files) {
    try {
      for (const folder of new Set([dirname(file), dirname(targetOf(file))]))
        for (const name of namesIn(folder)) {
          const [isDraft, pid] = DRAFT.exec(name) ?? [];
          if (isDraft && !(pid && isAlive(Number(pid)))) rmSync(join(folder, name), { force: true });
        }
    } catch {
      // What is wrong with a folder is for the plan to say.
    }
  }
}
