// What a sample must hold for a check to have anything to look at. Each gives what is lacking, if anything is.
import type { Source } from "../../harness/kit/contract.ts";
import { SampleReader } from "./sample-reader.ts";
import { actingCallOf } from "./stream-checks.ts";
import type { ConformanceSubject } from "./subject.ts";
import { isOfWork } from "./work-checks.ts";

export type Gap = (subject: ConformanceSubject) => Promise<string | undefined>;

export const isJsonl = ({ path }: Source): boolean => path.endsWith(".jsonl");

const unless = (holds: boolean, lack: string): string | undefined => (holds ? undefined : lack);

const historyOf = ({ adapter, host }: ConformanceSubject) => new SampleReader(adapter, host).readAll();

export const noHistory: Gap = async (subject) =>
  unless((await historyOf(subject)).reported().length > 0, "the sample has no history");

export const noJsonl: Gap = async ({ adapter, host }) =>
  unless(adapter.findHistory(host).sources.some(isJsonl), "the sample has no history in JSONL");

export const noWork: Gap = async (subject) => {
  const facts = (await historyOf(subject)).readHooks(subject.hooks).readStream(subject.stream).reported();
  return unless(
    facts.some(([, fact]) => isOfWork(fact)),
    "the sample gives no cues, operations, timed calls or plan mode",
  );
};

async function isInHistory(subject: ConformanceSubject, other: SampleReader): Promise<boolean> {
  const stored = new Set((await historyOf(subject)).reported().map(([session]) => session));
  return other.reported().some(([session]) => stored.has(session));
}

export const noSharedHooks: Gap = async (subject) =>
  unless(
    await isInHistory(subject, new SampleReader(subject.adapter, subject.host).readHooks(subject.hooks)),
    "no hooks.jsonl is of a session in the history",
  );

export const noSharedStream: Gap = async (subject) =>
  unless(
    await isInHistory(subject, new SampleReader(subject.adapter, subject.host).readStream(subject.stream)),
    "no acp.jsonl is of a session in the history",
  );

export const noGate: Gap = async ({ adapter: { braking }, hooks, host }) =>
  braking
    ? unless(
        hooks.some((call) => braking.gateOf(call, host)),
        "no hook in the sample is a gate",
      )
    : "the adapter has no `braking`";

export const noRequest: Gap = async ({ stream }) =>
  unless(stream.some(actingCallOf), "no acp.jsonl asks leave to edit or to run anything");
