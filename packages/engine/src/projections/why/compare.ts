// One run against the earlier ones of its workflow, and the workflow's versions against each other.
import { groupBy, sortedBy } from "../../base/collections.ts";
import { dollars } from "../../base/text/dollars.ts";
import { plural } from "../../base/text/plural.ts";
import type { Comparison, Contrast, Measures, VersionView } from "../documents/answers.ts";
import type { Evidence, Finding } from "../documents/finding.ts";
import type { Postmortem, RunView, StayView } from "../documents/postmortem.ts";
import { finding } from "../postmortem/findings.ts";
import { roundUsd } from "../postmortem/spend.ts";

export const MAX_EARLIER = 10;
/** A median of fewer runs than this says little. */
export const ENOUGH = 3;
/** A run is clearly worse at this many times the median, if it is also above this share of the runs. */
const CLEARLY = { times: 1.5, share: 0.8 };
/** A smaller excess than this is not worth a finding. */
const LEAST_EXCESS = { costUsd: 0.1, activeMs: 5 * 60_000 };
/** Two versions differ if the lesser median is at most this share of the greater. */
const CHANGED = 0.8;

type Metric = keyof typeof LEAST_EXCESS;

interface MeasuredRun {
  readonly run: RunView;
  readonly stays: readonly StayView[];
  readonly measures: Measures;
}

export const NO_COMPARISON: Comparison = {
  run: null,
  work: null,
  earlier: [],
  overall: null,
  steps: [],
  worstStep: null,
  versions: [],
  change: null,
  unanswered: ["There is no piece of work and no run of a workflow here to compare."],
};

export const COSTS_UNKNOWN = "Costs are not compared, since usage is unseen or unpriced.";
export const tooFew = (count: number, noun: string): string =>
  `With ${plural(count, noun)}, there are too few to tell what is usual. It takes ${ENOUGH}.`;

const sumOf = (values: readonly (number | null)[]): number | null =>
  values.includes(null) ? null : roundUsd(values.reduce((sum: number, value) => sum + (value ?? 0), 0));

function measuresOf(stays: readonly StayView[]): Measures {
  const paid = ({ costUsd, unpricedRequests }: StayView): number | null => (unpricedRequests > 0 ? null : costUsd);
  return {
    costUsd: sumOf(stays.map(paid)),
    activeMs: sumOf(stays.map(({ activeMs }) => activeMs)),
    returns: sumOf(stays.map((stay) => Number(stay.return) + stay.relaunches)),
    reworkUsd: sumOf(stays.filter(({ rework }) => rework).map(paid)),
  };
}

const known = (all: readonly Measures[], key: keyof Measures): number[] => all.flatMap((one) => one[key] ?? []);

export function medianOf(values: readonly number[]): number | null {
  const sorted = values.toSorted((one, other) => one - other);
  const low = sorted[(sorted.length - 1) >> 1];
  const high = sorted[sorted.length >> 1];
  return low === undefined || high === undefined ? null : roundUsd((low + high) / 2);
}

export const mediansOf = (all: readonly Measures[]): Measures => ({
  costUsd: medianOf(known(all, "costUsd")),
  activeMs: medianOf(known(all, "activeMs")),
  returns: medianOf(known(all, "returns")),
  reworkUsd: medianOf(known(all, "reworkUsd")),
});

/** A contrast, with the runs behind its median. */
interface Sample extends Contrast {
  readonly others: readonly Measures[];
}

const sampleOf = (own: Measures, others: readonly Measures[]): Sample => ({
  own,
  median: mediansOf(others),
  runs: others.length,
  others,
});

const contrastOf = ({ own, median, runs }: Sample): Contrast => ({ own, median, runs });

function excessOf({ own, median }: Contrast, key: Metric): number | null {
  const value = own[key];
  const usual = median[key];
  return value === null || usual === null ? null : roundUsd(value - usual);
}

const shareBelow = (values: readonly number[], value: number): number =>
  values.filter((other) => other < value).length / values.length;

function isClearlyMore({ own, median, others }: Sample, key: Metric): boolean {
  const values = known(others, key);
  const value = own[key] ?? 0;
  return (
    values.length >= ENOUGH && value >= CLEARLY.times * (median[key] ?? 0) && shareBelow(values, value) >= CLEARLY.share
  );
}

function worstOf<Step extends Contrast>(steps: readonly Step[], key: Metric): Step | undefined {
  const above = steps.filter((step) => (excessOf(step, key) ?? 0) > 0);
  return sortedBy(above, (step) => [-(excessOf(step, key) ?? 0)])[0];
}

type Verdict = NonNullable<Comparison["change"]>["verdict"];

function verdictOn(before: readonly Measures[], after: readonly Measures[]): Verdict {
  const key = (["costUsd", "activeMs"] as const).find((one) =>
    [before, after].every((side) => known(side, one).length >= ENOUGH),
  );
  if (!key) return "too-few";
  const isLess = (less: readonly number[], more: readonly number[]): boolean =>
    (medianOf(less) ?? 0) <= CHANGED * (medianOf(more) ?? 0) &&
    more.reduce((sum, value) => sum + shareBelow(less, value), 0) / more.length >= CLEARLY.share;
  const old = known(before, key);
  const young = known(after, key);
  return isLess(young, old) ? "better" : isLess(old, young) ? "worse" : "unclear";
}

const versionsIn = ({ stays }: MeasuredRun): string[] => [...new Set(stays.flatMap(({ version }) => version ?? []))];

function byVersion(all: readonly MeasuredRun[], own: MeasuredRun): Pick<Comparison, "versions" | "change"> {
  const single = all.filter((one) => versionsIn(one).length === 1);
  const groups = Array.from(
    groupBy(single, (one) => versionsIn(one).join()),
    ([version, runs]) => {
      const measures = runs.map((one) => one.measures);
      const since = runs[0]?.run.startedAt ?? null;
      const view: VersionView = { version, since, runs: runs.length, median: mediansOf(measures) };
      return { view, measures };
    },
  );
  const rank = groups.findIndex(({ view }) => view.version === versionsIn(own).at(-1));
  const [before, after] = rank < 0 ? [] : groups.slice(Math.max(0, rank - 1));
  return {
    versions: groups.map(({ view }) => view),
    change:
      before && after
        ? { before: before.view, after: after.view, verdict: verdictOn(before.measures, after.measures) }
        : null,
  };
}

interface Peers {
  /** The post-mortem of all the runs of one workflow in one project, with no window. */
  readonly history: Postmortem;
  readonly run: string;
  entriesInto(step: string): Evidence[];
}

function findingsOf(overall: Sample, steps: readonly (Sample & { step: string })[], peers: Peers): Finding[] {
  const { run, entriesInto } = peers;
  const findings = (["costUsd", "activeMs"] as const).flatMap((key) => {
    const worst = worstOf(steps, key);
    const excess = excessOf(overall, key) ?? 0;
    // If no one step is clearly worse, the earlier runs may only have been given up sooner.
    if (!worst || excess < LEAST_EXCESS[key] || !isClearlyMore(overall, key) || !isClearlyMore(worst, key)) return [];
    const amount = (value: number | null): string =>
      key === "costUsd" ? dollars(value ?? 0) : plural(Math.round((value ?? 0) / 60_000), "minute");
    const usual = `a median of ${amount(overall.median[key])} in the ${plural(known(overall.others, key).length, "run")} before it`;
    const hasGoneBack = (overall.own.returns ?? 0) > (overall.median.returns ?? 0);
    const over = (one: Metric): number | null => Math.max(0, excessOf(overall, one) ?? 0) || null;
    return finding({
      kind: "worse-than-usual",
      message: `Run ${run} ${key === "costUsd" ? "cost" : "took"} ${amount(overall.own[key])}, against ${usual}. The worst step was ${worst.step}.`,
      action: hasGoneBack
        ? "It went back more often than usual: put what its checks found into the plan or the project's instructions."
        : `See what ${worst.step} spent it on with --explain --figure ${worst.step}, and split the work if it was larger.`,
      evidence: entriesInto(worst.step),
      costUsd: over("costUsd"),
      costMs: over("activeMs"),
      run,
    });
  });
  return findings.slice(0, 1);
}

export function compare(peers: Peers): { comparison: Comparison; findings: Finding[] } {
  const byId = new Map(peers.history.sessions.flatMap(({ stays }) => stays.map((stay) => [stay.id, stay] as const)));
  const all = peers.history.runs.map((run): MeasuredRun => {
    const stays = run.stays.flatMap((id) => byId.get(id) ?? []);
    return { run, stays, measures: measuresOf(stays) };
  });
  const own = all.find(({ run }) => run.id === peers.run);
  if (!own) return { comparison: NO_COMPARISON, findings: [] };
  const earlier = all
    .slice(0, all.indexOf(own))
    .filter(({ run }) => run.startedAt !== null)
    .slice(-MAX_EARLIER);
  const earlierMeasures = earlier.map(({ measures }) => measures);
  const overall = sampleOf(own.measures, earlierMeasures);
  const inStep = ({ stays }: MeasuredRun, step: string): Measures[] => {
    const visits = stays.filter((stay) => stay.step === step);
    return visits.length > 0 ? [measuresOf(visits)] : [];
  };
  const steps = [...new Set(own.stays.flatMap(({ step }) => step ?? []))].flatMap((step) => {
    const others = earlier.flatMap((one) => inStep(one, step));
    return inStep(own, step).map((measures) => ({ step, ...sampleOf(measures, others) }));
  });
  const lacking = own.run.steps.filter(
    (step) => inStep(own, step).length === 0 && earlier.flatMap((one) => inStep(one, step)).length > earlier.length / 2,
  );
  const isPriced = excessOf(overall, "costUsd") !== null;
  const few =
    own.run.startedAt === null
      ? "This run has no times, so which runs came before it is not known."
      : earlier.length === 0
        ? `There is no earlier run of ${own.run.workflow} in this project.`
        : tooFew(earlier.length, "earlier run");
  return {
    comparison: {
      run: own.run.id,
      work: null,
      earlier: earlier.map(({ run }) => run.id),
      overall: contrastOf(overall),
      steps: steps.map((one) => ({ step: one.step, ...contrastOf(one) })),
      worstStep: worstOf(steps, isPriced ? "costUsd" : "activeMs")?.step ?? null,
      ...byVersion(all, own),
      unanswered: [
        ...(earlier.length < ENOUGH ? [few] : []),
        ...(lacking.length > 0
          ? [`Unlike most of those before it, this run has not been through ${lacking.join(" or ")}.`]
          : []),
        ...(earlier.length > 0 && !isPriced ? [COSTS_UNKNOWN] : []),
      ],
    },
    findings: findingsOf(overall, steps, peers),
  };
}
