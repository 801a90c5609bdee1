// What `replay --everyone` adds to a post-mortem. Programs rely on these names: add, never change.
import type { Census } from "../postmortem/census.ts";
import type { Totals } from "../postmortem/document.ts";

/** One person's, machine's or project's part. Its figures are those of a replay of that part alone. */
export interface Share extends Totals, Pick<Census, "sessions" | "runs" | "brokenRules" | "harnesses" | "endedAt"> {
  readonly key: string | null;
  readonly pieces: number;
  readonly people: readonly string[];
  readonly machines: readonly string[];
}

export interface Everyone extends Census {
  /** Of work. */
  readonly pieces: number;
  /** With no password. */
  readonly database: string;
  /** Costliest first. */
  readonly by: Readonly<Record<"person" | "machine" | "project", readonly Share[]>>;
}
