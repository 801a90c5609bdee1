// What a check is, and what it is given.
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { AdditionStatus } from "../../store/harness-setup/installed.ts";
import type { Program } from "../../store/harness-setup/launcher.ts";
import type { LauncherTrial } from "../../store/harness-setup/launcher-trial.ts";
import type { Listing } from "../../store/ingest/catch-up.ts";
import type { HarnessHistory, JournalSummary } from "./recorded.ts";

export interface CheckVerdict {
  /** A note is something optional that is not in use. A warning costs history or accuracy. An error stops the work. */
  readonly status: "ok" | "note" | "warning" | "error";
  readonly message: string;
  readonly fix: string | null;
}

/** A check that has nothing to say gives no verdict. */
export type Check<Subject> = (subject: Subject) => readonly CheckVerdict[];

export interface HarnessSubject {
  readonly adapter: Adapter;
  readonly host: Host;
  readonly now: number;
  readonly transcripts: Listing;
  readonly spool: Listing | undefined;
  readonly installed: readonly AdditionStatus[];
  readonly launcher: LauncherTrial;
  /** `config.yml` names this harness as one to run agents on. */
  readonly isChosen: boolean;
  /** Undefined if the journal cannot be used. */
  readonly recorded: HarnessHistory | undefined;
}

export interface MachineSubject {
  readonly dataFolder: string;
  readonly program: Program;
  readonly launcher: LauncherTrial;
  readonly harnesses: readonly HarnessSubject[];
  readonly journal: JournalSummary | Error;
}

export const verdict = (status: CheckVerdict["status"], message: string, fix: string | null = null): CheckVerdict => ({
  status,
  message,
  fix,
});
