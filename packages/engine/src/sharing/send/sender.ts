// Who is sending: this data folder, its person and its machine.

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { SyncError } from "../database/errors.ts";
import { askGit } from "../database/project-identity.ts";
import type { Sender } from "../rows/rows.ts";

function holderIn(path: string): string {
  const kept = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(kept)) return kept;
  const holder = randomUUID();
  writeAtomically(path, `${holder}\n`);
  return holder;
}

/** A container's user may have no account. */
const accountName = Effect.orElseSucceed(
  Effect.try(() => userInfo().username),
  () => "unknown",
);

/** Must be run under the sync's lock, since it may create the machine's id. */
export const thisSender = Effect.gen(function* () {
  const { host, dataFolder } = yield* Installation;
  const { sharing } = yield* loadConfig;
  const { env } = host;
  const path = join(dataFolder, "machine-id");
  const holder = yield* Effect.try({
    try: () => holderIn(path),
    catch: (error) => new SyncError({ message: `Cannot keep this machine's id in ${path}: ${reasonOf(error)}.` }),
  });
  const sender: Sender = {
    holder,
    person:
      env.ESCOUADE_PERSON ||
      sharing?.person ||
      (yield* askGit(host.home, "config", "--global", "--includes", "user.name")) ||
      env.USER ||
      (yield* accountName),
    // Many machines have the same host name.
    machine: env.ESCOUADE_MACHINE || sharing?.machine || `${hostname().replace(/\..*/, "")}-${holder.slice(0, 4)}`,
    excerpts: sharing?.excerpts ?? false,
  };
  return sender;
});
