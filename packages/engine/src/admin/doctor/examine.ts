// Runs every check. To add one, write a `Check` and name it in a table here.
import { Clock, Effect } from "effect";
import { loadConfig } from "../../store/config/config.ts";
import { hasSetup, isPresent } from "../../store/harness-setup/harnesses.ts";
import { installedFor } from "../../store/harness-setup/installed.ts";
import type { Program } from "../../store/harness-setup/launcher.ts";
import { tryLauncher } from "../../store/harness-setup/launcher-trial.ts";
import { listHistory } from "../../store/ingest/catch-up.ts";
import { onDisk } from "../../store/installation/stores.ts";
import { Installation } from "../../store/installation.ts";
import { type Check, type CheckVerdict, type HarnessSubject, type MachineSubject, verdict } from "./check.ts";
import { checkHistory, checkRetention, checkUnpriced, checkUnreadable } from "./history-checks.ts";
import { checkJournal, checkLauncher, checkNetwork } from "./machine-checks.ts";
import { readRecorded } from "./recorded.ts";
import { checkRunning } from "./running-check.ts";
import { checkHooks, checkServer, checkSettings } from "./setup-checks.ts";

type Checks<Subject> = Readonly<Record<string, Check<Subject>>>;

const MACHINE_CHECKS: Checks<MachineSubject> = {
  journal: checkJournal,
  network: checkNetwork,
  launcher: checkLauncher,
};

const HARNESS_CHECKS: Checks<HarnessSubject> = {
  history: checkHistory,
  unreadable: checkUnreadable,
  unpriced: checkUnpriced,
  retention: checkRetention,
  hooks: checkHooks,
  settings: checkSettings,
  mcp: checkServer,
  running: checkRunning,
};

interface Finding extends CheckVerdict {
  /** Null for a finding about Escouade itself. */
  readonly harness: string | null;
  readonly check: string;
}

export interface Diagnosis {
  /** There is no warning and no error. */
  readonly healthy: boolean;
  readonly harnesses: readonly { readonly harness: string; readonly label: string; readonly found: boolean }[];
  readonly findings: readonly Finding[];
}

const runChecks = <Subject>(checks: Checks<Subject>, subject: Subject, harness: string | null): Finding[] =>
  Object.entries(checks).flatMap(([name, check]) => check(subject).map((one) => ({ harness, check: name, ...one })));

const isFound = ({ adapter, host, transcripts, isChosen, recorded }: HarnessSubject): boolean =>
  isChosen ||
  !hasSetup(adapter) ||
  isPresent(adapter, host) ||
  transcripts.sources.length + transcripts.problems.length + (recorded?.postmortem.sessions.length ?? 0) > 0;

export const examine = Effect.fnUntraced(function* (folder: string, program: Program) {
  const { adapters, host, dataFolder, warnings = [] } = yield* Installation;
  const now = yield* Clock.currentTimeMillis;
  const listings = yield* listHistory;
  // A journal that cannot be used is one finding, and the other checks still run.
  const journal = yield* readRecorded(folder, listings).pipe(Effect.provide(onDisk), Effect.catch(Effect.succeed));
  const config = yield* Effect.catch(loadConfig, () => Effect.succeed(undefined));
  const chosen = [config?.agents?.harness, ...Object.keys(config?.harnesses ?? {})];
  const launcher = tryLauncher(dataFolder, host);
  const subjects = adapters.flatMap((adapter): HarnessSubject[] => {
    const own = listings.filter((listing) => listing.adapter.harness === adapter.harness);
    const [transcripts, spool] = ["transcript", "hook"].map((name) => own.find(({ channel }) => channel === name));
    const installed = installedFor(adapter, host, dataFolder);
    const recorded = journal instanceof Error ? undefined : journal.harnesses.get(adapter.harness);
    const isChosen = chosen.includes(adapter.harness);
    return transcripts ? [{ adapter, host, now, transcripts, spool, installed, launcher, isChosen, recorded }] : [];
  });

  const found = subjects.filter(isFound);
  const findings: Finding[] = [
    ...runChecks(MACHINE_CHECKS, { dataFolder, program, launcher, harnesses: found, journal }, null),
    ...warnings.map((warning) => ({ harness: null, check: "adapters", ...verdict("warning", warning) })),
    ...found.flatMap((one) => runChecks(HARNESS_CHECKS, one, one.adapter.harness)),
  ];
  const diagnosis: Diagnosis = {
    healthy: findings.every(({ status }) => status === "ok" || status === "note"),
    harnesses: subjects.map((one) => ({
      harness: one.adapter.harness,
      label: one.adapter.label,
      found: found.includes(one),
    })),
    findings,
  };
  return diagnosis;
});
