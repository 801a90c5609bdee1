// The result of reading a project's definitions. It is plain JSON, and is cached as a snapshot.

import type { Workflow } from "../../domain/workflow/schema.ts";
import type { Problem } from "../../harness/kit/contract.ts";

/** A line of a file, and what discovery made of it. */
export interface Evidence {
  /** The door whose text holds the line, or that the line is about. */
  readonly step: string;
  /** `ignored` is a mention of another door that was not taken for a way to it. */
  readonly about: "step" | "way" | "max" | "subagent" | "file" | "exit" | "ignored";
  /** The other step, the sub-agent or the state file. */
  readonly to: string | null;
  readonly path: string;
  readonly line: number;
  /** An excerpt of the line. */
  readonly text: string;
  /** The rule, in a few words. */
  readonly why: string;
}

/** A command or skill that is in no workflow. */
export interface LoneCommand {
  readonly name: string;
  readonly command: string;
  readonly harness: string | null;
  readonly repo: string;
  readonly path: string;
  readonly description: string;
  /** The steps that a conductor runs in turn. */
  readonly runs?: readonly string[];
  readonly why: string;
}

export interface Discovery {
  readonly workflows: readonly Workflow[];
  readonly alone: readonly LoneCommand[];
  readonly evidence: readonly Evidence[];
  readonly problems: readonly Problem[];
  /** When the workflows' files last changed. */
  readonly changedAt: number;
}

export const NOTHING_FOUND: Discovery = { workflows: [], alone: [], evidence: [], problems: [], changedAt: 0 };
