// Asks git what has changed, without getting in the way of those who work in the checkout.

import { devNull } from "node:os";
import { runGit } from "./run.ts";
import { type GitStatus, STATUS, statusIn } from "./status.ts";

/** These options take no lock on the index, and run no hook or monitor that the repository's settings name. */
const UNOBTRUSIVE = ["--no-optional-locks", "-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`];
const WHAT_DIFFERS = ["-z", "--no-renames", "--ignore-submodules=all"];

async function git(checkout: string, args: readonly string[]): Promise<string[]> {
  const output = await runGit(checkout, [...UNOBTRUSIVE, ...args], { timeoutMs: 20_000, maxLength: 16 << 20 });
  return output.split("\0").filter(Boolean);
}

export async function statusOf(checkout: string): Promise<GitStatus> {
  return statusIn(await git(checkout, [...STATUS, "--untracked-files=all"]));
}

export async function committedBetween(
  checkout: string,
  from: string | undefined,
  to: string | undefined,
): Promise<string[]> {
  if (to === undefined || to === from) return [];
  if (from === undefined) return git(checkout, ["ls-tree", "-r", "-z", "--name-only", to]);
  return git(checkout, ["diff-tree", "-r", "--name-only", ...WHAT_DIFFERS, from, to]);
}
