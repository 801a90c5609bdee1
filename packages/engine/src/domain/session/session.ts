// Merges all that was read of one session into one list, with each fact once.

import { groupBy, sortedBy } from "../../base/collections.ts";
import type { Channel } from "../../harness/kit/contract.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import { overlay, underPrimary } from "./channels.ts";
import { doubtsAbout } from "./doubts.ts";
import { FactMap, firstTime, isOwn, isSignal, withFullerUsage } from "./facts.ts";
import { withFollowUps } from "./follow-ups.ts";
import { hasOriginal, withoutImportedTurns } from "./imports.ts";
import { currentReading, type Reading } from "./readings.ts";
import { isRefusal, withoutRefused } from "./refusals.ts";
import { retainedFacts } from "./retained.ts";
import { besideTranscript, withTurnCosts } from "./streams.ts";
import { withTurnModels } from "./turn-models.ts";

export interface Session {
  readonly harness: string;
  readonly id: string;
  readonly parent: string | null;
  readonly channels: readonly Channel[];
  /** The best channel that saw each turn, by the key of its start. */
  readonly turnChannels: ReadonlyMap<string, Channel>;
  /** Each agent's facts are in their own order; different agents' are in none. */
  readonly facts: readonly Observation[];
  /** The file or store that a fact was read from. */
  sourceOf(fact: Observation): string;
  /** Warnings about the sources. They name files. */
  readonly doubts: readonly string[];
}

export function mergeSession(harness: string, id: string, readings: readonly Reading[]): Session {
  const oldestFirst = sortedBy(readings, ({ number }) => [number]);
  const sources = [...groupBy(oldestFirst, ({ source }) => source).values()].flatMap((all) => {
    const current = currentReading(all);
    return current ? [{ current, ...retainedFacts(all) }] : [];
  });
  // A sub-agent's file may repeat its parent's lines, so files with the session's own lines come first.
  const ordered = sortedBy(sources, ({ current, facts }) => [
    facts.some(isOwn) ? 0 : 1,
    firstTime(facts),
    -facts.length,
    current.source,
  ]);
  const listsIn = (channel: Channel) =>
    withoutRelayed(ordered.flatMap(({ current, facts }) => (current.channel === channel ? [facts] : [])));
  const refusals = listsIn("hook").flatMap((list) => list.filter(isRefusal));
  const factsOf = (lists: readonly (readonly Observation[])[]) =>
    once(refusals.length > 0 ? [withoutRefused(lists.flat(), refusals)] : lists);
  const factsIn = (channel: Channel) => factsOf(listsIn(channel));
  const stored = listsIn("transcript");
  const primary = stored.length > 1 ? stored.filter(isPrimary) : [];
  const whole =
    primary.length === 0
      ? factsOf(stored)
      : once([underPrimary(factsOf(primary), factsOf(stored.filter((list) => !primary.includes(list))))]);
  const transcript = hasOriginal(readings) ? withoutImportedTurns(whole) : whole;
  const bestFirst: { channel: Channel; facts: readonly Observation[] }[] = [
    { channel: "transcript", facts: transcript },
    { channel: "acp", facts: besideTranscript(withTurnCosts(factsIn("acp")), transcript) },
    { channel: "hook", facts: withFollowUps(factsIn("hook")) },
  ];
  const turnChannels = new Map<string, Channel>();
  for (const { channel, facts } of bestFirst.toReversed())
    for (const { type, key } of facts) if (type === "turn-started") turnChannels.set(key, channel);
  const merged = bestFirst
    .map((one) => one.facts)
    .reduce((better, lesser) =>
      better.length === 0 ? lesser : lesser.length === 0 ? better : once([overlay(better, lesser, turnChannels)]),
    );
  const facts = withTurnModels(refusals.length > 0 ? merged.filter((fact) => !isRefusal(fact)) : merged);
  const copiedFrom = ordered.find((source) => source.copiedFrom !== undefined)?.copiedFrom;
  const sourceOf = sourcesAmong(ordered);
  const used = ordered.map(({ current }) => current);
  return {
    harness,
    id,
    parent: copiedFrom ?? described(facts, "parent") ?? null,
    channels: [...new Set(used.map(({ channel }) => channel))],
    turnChannels,
    facts,
    sourceOf,
    doubts: doubtsAbout(used, facts, sourceOf),
  };
}

const isPrimary = (facts: readonly Observation[]): boolean =>
  facts.find((fact) => fact.type === "turn-started")?.primary === true;

/** Traces a fact to the best channel that saw it. Most sessions have one source, which spares the search. */
function sourcesAmong(
  sources: readonly { readonly current: Reading; readonly facts: readonly Observation[] }[],
): Session["sourceOf"] {
  const own = sources.filter(({ facts }) => facts.some(isOwn));
  const pathOf = ({ current }: (typeof sources)[number]): string => current.path ?? current.source;
  let paths: FactMap<string> | undefined;
  return (fact) => {
    if (own[0] && own.length === 1 && fact.agent === undefined) return pathOf(own[0]);
    if (!paths) {
      paths = new FactMap();
      for (const channel of ["transcript", "acp", "hook"])
        for (const source of sources.filter(({ current }) => current.channel === channel))
          for (const one of source.facts) if (paths.get(one) === undefined) paths.set(one, pathOf(source));
    }
    return paths.get(fact) ?? (own[0] ? pathOf(own[0]) : "");
  };
}

type Description = Omit<Observed<"session-seen">, "type" | "key" | "at" | "line" | "agent" | "unconfirmed">;

/** The first value that the session's own agent reported for a field. */
export function described(facts: readonly Observation[], field: keyof Description): string | undefined {
  for (const fact of facts)
    if (fact.type === "session-seen" && fact.agent === undefined && fact[field]) return fact[field];
  return undefined;
}

/** A parent's source may relay a part of a sub-agent's work. The sub-agent's own source has it whole, and in order. */
function withoutRelayed(lists: readonly (readonly Observation[])[]): readonly (readonly Observation[])[] {
  if (lists.length < 2) return lists;
  const apart = new Set<string | undefined>();
  for (const list of lists)
    if (!list.some(isOwn)) for (const { type, agent } of list) if (type === "request-made") apart.add(agent);
  const isRelayed = ({ type, agent }: Observation): boolean => apart.has(agent) && type !== "subagent-started";
  return lists.map((list) => (apart.size > 0 && list.some(isOwn) ? list.filter((fact) => !isRelayed(fact)) : list));
}

function once(lists: readonly (readonly Observation[])[]): Observation[] {
  const facts: Observation[] = [];
  const places = new FactMap<number>();
  for (const list of lists) {
    for (const fact of list) {
      if (isSignal(fact)) continue;
      // A `session-seen` is a description and not an occurrence, so every source's is kept.
      const place = fact.type === "session-seen" ? undefined : places.get(fact);
      const first = place === undefined ? undefined : facts[place];
      if (place === undefined) places.set(fact, facts.push(fact) - 1);
      else if (first?.type === "request-made" && fact.type === "request-made")
        facts[place] = withFullerUsage(first, fact);
      else if (first?.type === "command-invoked" && first.guessed) facts[place] = fact;
      else if (first?.type === "subagent-started" && fact.type === "subagent-started")
        facts[place] = withAllKnown(first, fact);
    }
  }
  return facts;
}

/** Two records of a sub-agent may each know a part of it. */
function withAllKnown<Fact extends Observation>(first: Fact, other: Fact): Fact {
  return { ...other, ...Object.fromEntries(Object.entries(first).filter(([, value]) => value !== undefined)) };
}
