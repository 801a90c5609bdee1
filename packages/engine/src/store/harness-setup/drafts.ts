// The draft of a settings file is a copy of it, keys included, so none may outlast the command that wrote it.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { orUndefined } from "../../base/errors.ts";
import { removeStaleDrafts } from "../../base/files/atomic-write.ts";
import { targetOf } from "../../base/files/user-file.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A script that removes the drafts when its input ends, which it does however its parent ends. */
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
  // If the remover cannot start, the next command removes the drafts.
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
  // A link that cannot be followed is passed over here, since the plan reports it.
  const targets = files.flatMap((file) => orUndefined(() => targetOf(file)) ?? []);
  for (const folder of new Set([...files, ...targets].map(dirname))) removeStaleDrafts(folder);
}
