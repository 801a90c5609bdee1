// What one command or skill says of the others, of sub-agents and of files.
import { doorKey } from "../workflow/graph.ts";
import type { Transition } from "../workflow/schema.ts";
import { BACK, conditionIn, exitIn, maximumIn, NOT_A_WAY, ONWARD, PREREQUISITE, READING, WRITING } from "./old-cues.ts";

/** A page that leads to more doors than this is an index of them. */
const MAX_WAYS = 6;

const DOOR =
  /(?<![\w/.~:-])[/$]([\p{L}\p{N}][\p{L}\p{N}:._-]*)(?![\w/])|([\p{L}\p{N}][\p{L}\p{N}:._-]*)`? (?:skill|command)\b|\bskill `([^`]+)`/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}:_-]*/gu;
const FILE = /(?<![\w./*~$}>-])(?:\.\/)?((?:[\w.*-]+\/)*[\w*-][\w.*-]*\.(?:md|txt|json|ya?ml|toml))\b/g;

export interface Names {
  /** By `doorKey`. */
  readonly doors: ReadonlyMap<string, string>;
  readonly agents: ReadonlySet<string>;
}

export interface Claims {
  readonly ways: readonly Transition[];
  readonly agents: readonly string[];
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly exit: string | undefined;
}

function waysIn(sentence: string, from: string, { doors }: Names): Transition[] {
  let start = 0;
  const mentions = [...sentence.matchAll(DOOR)].flatMap((found) => {
    const to = doors.get(doorKey((found[1] ?? found[2] ?? found[3] ?? "").replace(/[.:]+$/, "")));
    return to === undefined ? [] : [{ to, index: found.index, end: found.index + found[0].length }];
  });
  return mentions.flatMap(({ to, index, end }, rank) => {
    const [before, after] = [sentence.slice(start, index), sentence.slice(end, mentions[rank + 1]?.index)];
    start = end;
    const back = BACK.test(before) || /^\W*again\b/.test(after);
    const isWay =
      (back || ONWARD.test(before)) && !NOT_A_WAY.test(before.replace(/`$/, "")) && !PREREQUISITE.test(after);
    if (!isWay || to === from) return [];
    return [
      {
        from,
        to,
        back,
        condition: conditionIn(before) ?? conditionIn(after) ?? null,
        max: maximumIn(after) ?? maximumIn(before) ?? null,
      },
    ];
  });
}

function agentsIn(sentence: string, { agents }: Names): string[] {
  return [...sentence.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const isMarked = /[`"'@]/.test(sentence[index - 1] ?? "") || /agent/i.test(sentence) || BACK.test(sentence);
    return agents.has(word) && isMarked ? [word] : [];
  });
}

const lastIndexOf = (cue: RegExp, text: string): number => [...text.matchAll(cue)].at(-1)?.index ?? -1;

export function claimsOf(name: string, sentences: readonly string[], names: Names): Claims {
  const ways = new Map<string, Transition>();
  const [agents, reads, writes] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let exit: string | undefined;
  for (const sentence of sentences) {
    const found = waysIn(sentence, name, names);
    for (const way of found) if (!ways.get(way.to)?.back) ways.set(way.to, way);
    const named = agentsIn(sentence, names);
    for (const agent of named) agents.add(agent);
    for (const { 1: file = "", index } of sentence.matchAll(FILE)) {
      const before = sentence.slice(0, index);
      (lastIndexOf(WRITING, before) > lastIndexOf(READING, before) ? writes : reads).add(file);
    }
    const [max, checker] = [maximumIn(sentence), named.at(-1) ?? [...agents].at(-1)];
    const last = [...ways.values()].at(-1);
    if (max !== undefined && found.length === 0) {
      // A maximum in a sentence of its own is that of the return just before, or of a loop around a sub-agent.
      if (last?.back && last.max === null && named.length === 0) ways.set(last.to, { ...last, max });
      else if (checker)
        ways.set(name, { from: name, to: name, back: true, condition: conditionIn(sentence) ?? null, max, checker });
    }
    exit ??= exitIn(sentence);
  }
  return {
    ways: ways.size > MAX_WAYS ? [] : [...ways.values()],
    agents: [...agents],
    reads: [...reads],
    writes: [...writes],
    exit,
  };
}
