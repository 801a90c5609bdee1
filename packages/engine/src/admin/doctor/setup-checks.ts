// Whether what `install` adds is in place, and whether the hooks really fire.

import { statOf } from "../../base/files/paths.ts";
import { plural } from "../../base/text/plural.ts";
import type { Source } from "../../harness/kit/contract.ts";
import type { Obstacle } from "../../harness/kit/setup.ts";
import { type AdditionStatus, hasHooks, isInPlace } from "../../store/harness-setup/installed.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { type Check, type CheckVerdict, type HarnessSubject, verdict } from "./check.ts";

/** A session's first hook and its first line are not written at the same instant. */
const SLACK_MS = 60_000;

const latest = (times: readonly number[]): number => times.reduce((a, b) => Math.max(a, b), 0);
const changedAt = ({ path }: Pick<Source, "path">): number => statOf(path)?.mtimeMs ?? 0;

function ago(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${plural(minutes, "minute")} ago`;
  return `${minutes < 2880 ? plural(Math.floor(minutes / 60), "hour") : plural(Math.floor(minutes / 1440), "day")} ago`;
}

const obstaclesOf = ({ adapter, host, installed }: HarnessSubject): readonly Obstacle[] =>
  hasHooks(installed) ? (adapter.setup?.obstacles?.(host, readSettings) ?? []) : [];

/** Undefined for an addition that is as it should be. */
function shortfall(installed: AdditionStatus, what: string, { adapter }: HarnessSubject): CheckVerdict | undefined {
  const install = `\`escouade install ${adapter.harness}\``;
  const { state, path } = installed;
  if (state === "unusable")
    return verdict("error", `Cannot use ${path}: ${installed.reason}.`, `Correct that, then run ${install}.`);
  if (state === "absent") return verdict("note", `${what}: not installed.`, `Run ${install}.`);
  if (state !== "outdated") return undefined;
  return verdict("warning", `${what}: incomplete or out of date in ${path}.`, `Run ${install}.`);
}

/** When the latest session began. Where transcripts hold no times, their files' times have to do. */
function latestSessionAt({ adapter, transcripts, recorded }: HarnessSubject): number {
  if (adapter.abilities.transcript.time !== true)
    return latest(transcripts.sources.map(({ path }) => statOf(path)?.birthtimeMs ?? 0));
  return latest((recorded?.postmortem.sessions ?? []).map(({ startedAt, turns }) => (turns > 0 && startedAt) || 0));
}

export const checkHooks: Check<HarnessSubject> = (subject) => {
  const hooks = subject.installed.find(({ kind }) => kind !== "server");
  if (!hooks) return [];
  const missing = shortfall(hooks, "Hooks", subject);
  if (missing) return [missing];
  if (subject.launcher.fault)
    return [verdict("warning", "Hooks: installed, but they cannot start Escouade.", "Run `escouade install`.")];

  const { adapter, spool, now } = subject;
  const firedAt = latest((spool?.sources ?? []).map(changedAt));
  const sessionAt = latestSessionAt(subject);
  if (sessionAt > changedAt(hooks) && firedAt < sessionAt - SLACK_MS) {
    const message = `Hooks: installed, but none fired in the session that began ${ago(now - sessionAt)}.`;
    const fix = `Restart ${adapter.label}, with no option that skips hooks, and allow them if it asks.`;
    return [verdict("warning", message, obstaclesOf(subject)[0]?.fix ?? fix)];
  }
  if (firedAt > 0) return [verdict("ok", `Hooks: installed, and last fired ${ago(now - firedAt)}.`)];
  const fix = `Start a new ${adapter.label} session, then check again.`;
  return [verdict("note", "Hooks: installed, and not seen to fire yet.", fix)];
};

function limitsOf({ adapter, installed }: HarnessSubject): CheckVerdict[] {
  const limit = adapter.setup?.shortfall;
  return limit && hasHooks(installed) ? [verdict("note", limit.message, limit.fix)] : [];
}

export const checkSettings: Check<HarnessSubject> = (subject) => [
  ...obstaclesOf(subject).map(({ message, fix }) => verdict("warning", message, fix)),
  ...limitsOf(subject),
  ...subject.installed.flatMap((one) =>
    one.state !== "unusable" && isInPlace(one) && one.warning ? [verdict("warning", one.warning)] : [],
  ),
];

export const checkServer: Check<HarnessSubject> = (subject) =>
  subject.installed
    .filter(({ kind }) => kind === "server")
    .map(
      (server) =>
        shortfall(server, "MCP server", subject) ??
        verdict("ok", `MCP server: ${server.state === "theirs" ? "your own entry" : "installed"} in ${server.path}.`),
    );
