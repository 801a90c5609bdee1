// An export can separate sessions that share history. Each exported session must still count only what it did before.

import { FactMap, isAboutSession } from "../../domain/session/facts.ts";
import { mergeFamily, rootsAmong } from "../../domain/session/family.ts";
import type { Observation } from "../../harness/observation.ts";
import type { JournalEntries } from "./entries.ts";

/** Tests a session, given by its harness and id. */
type SessionTest = (key: string) => boolean;

interface Remainder {
  /** The facts that count in a session that is left out. */
  readonly elsewhere: FactMap<true>;
  /** The session's parent. Without the copied facts, nothing else would show that it is a fork. */
  readonly parent: string | undefined;
}

export class SplitFamilies {
  readonly #roots = new Map<string, string>();
  readonly #remainders = new Map<string, Remainder>();
  readonly #isChosen: SessionTest;
  readonly #isHidden: SessionTest;

  constructor(entries: JournalEntries, isChosen: SessionTest, isHidden: SessionTest) {
    this.#isChosen = isChosen;
    this.#isHidden = isHidden;
    for (const family of entries.families()) {
      const harness = family[0]?.harness ?? "";
      const keyOf = (id: string): string => `${harness} ${id}`;
      if (new Set(family.map(({ id }) => this.holds(keyOf(id)))).size < 2) continue;
      const members = family.map(({ id }) => ({ id, readings: entries.readingsOfSession(harness, id) }));
      const roots = rootsAmong(harness, members);
      const sessions = mergeFamily(harness, members);
      for (const [id, root] of roots) this.#roots.set(keyOf(id), keyOf(root));
      const elsewhere = new FactMap<true>();
      for (const { facts } of sessions.filter(({ id }) => !this.holds(keyOf(id))))
        for (const fact of facts) if (!isAboutSession(fact)) elsewhere.set(fact, true);
      const parents = new Map(sessions.map(({ id, parent }) => [id, parent ?? undefined]));
      for (const { id } of family) this.#remainders.set(keyOf(id), { elsewhere, parent: parents.get(id) });
    }
  }

  /** A sub-agent that is stored as a session goes with the one that launched it, unless it is private itself. */
  holds(key: string): boolean {
    const root = this.#roots.get(key) ?? key;
    return this.#isChosen(root) && !this.#isHidden(root) && !this.#isHidden(key);
  }

  /** Removes the facts that the session copied from one that is left out. */
  ownAmong(key: string, facts: readonly Observation[]): readonly Observation[] {
    const remainder = this.#remainders.get(key);
    if (!remainder) return facts;
    return facts
      .filter((fact) => !remainder.elsewhere.get(fact))
      .map((fact) =>
        fact.type === "session-seen" && fact.agent === undefined
          ? { ...fact, parent: fact.parent ?? remainder.parent }
          : fact,
      );
  }
}
