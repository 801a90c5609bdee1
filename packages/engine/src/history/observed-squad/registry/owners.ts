// Who owned what in a hand-kept registry, according to the charters and to later changes in the log.
import type { RosterRow } from "../../../project-files/registry/roster-table.ts";
import type { Evidence, SquadPlayer } from "../../../projections/squad/findings.ts";
import { ownedByCharter, ownedIn } from "./own-line.ts";
import { CHARTER, type ParsedRegistry, ROSTER } from "./parse.ts";
import { wordsIn } from "./phrases.ts";
import { LOG, type LogEntry } from "./timeline.ts";

const GRANT = /^(\S+) now owns (.*)/i;
const RELEASE =
  /(?<!\S)(\S+?)(?:['’]s stream)? (?:\(\S+\) )?(?:was |is )?(?:dropped|merged into|stopped(?= ?[,;.—–(]|$))|\b(?:dropped|stopped) (\S+)/i;

interface Claim {
  readonly owns: readonly string[];
  readonly evidence?: Evidence;
}

export class Owners {
  readonly #player: SquadPlayer;
  readonly #parsed: ParsedRegistry;
  readonly #changes = new Map<string, Claim>();
  /** What the log has given each codename since its charter was written. */
  readonly #moved = new Map<string, Claim>();
  readonly #chartersRead = new Set<string>();

  constructor(player: SquadPlayer, parsed: ParsedRegistry) {
    this.#player = player;
    this.#parsed = parsed;
  }

  join(row: RosterRow): void {
    const file = this.#charterOf(row);
    const claim = this.#moved.get(row.name) ?? this.#claimIn(row, file);
    if (claim) this.#changes.set(row.name, claim);
  }

  release(name: string): void {
    this.#changes.set(name, { owns: [] });
  }

  readDecision({ text, line }: LogEntry): void {
    const [, heir = "", list] = GRANT.exec(text) ?? [];
    const [, before, after] = RELEASE.exec(text) ?? [];
    const [, chartered] = /\bcharters?[ /](\S+?)-v\d+\b/i.exec(text) ?? [];
    const name = wordsIn(list === undefined ? (before ?? after ?? "") : heir)[0]?.word;
    if (chartered !== undefined) this.#moved.delete(chartered.toLowerCase());
    const rows = this.#parsed.roster.filter((row) => row.name === name);
    if (name === undefined || rows.length === 0) return;
    if (list !== undefined) {
      const claim = { owns: ownedIn(list).globs, evidence: this.#parsed.evidence(LOG, line) };
      this.#moved.set(name, claim);
      if (this.#player.squad.seats.has(name)) this.#changes.set(name, claim);
    } else if (rows.every(({ status }) => status === "stopped" || status === "retired")) this.release(name);
  }

  /** Changes within one minute are logged in any order, so all teammates give up their files before any takes one. */
  settle(at: number): void {
    for (const name of this.#changes.keys()) this.#player.play(at, { type: "ownership-set", name, owns: [] });
    for (const [name, { owns, evidence }] of this.#changes)
      this.#player.play(at, { type: "ownership-set", name, owns }, evidence);
    this.#changes.clear();
  }

  #charterOf({ name, version, charter }: RosterRow): string | undefined {
    const files = [...this.#parsed.registry.files.keys()];
    const named = /(?<![^\s/\\([])([^\s/\\([]+\.md)/i.exec(charter ?? "")?.[1]?.toLowerCase();
    const wanted = version ?? Number(/^v?(\d+)$/i.exec(charter ?? "")?.[1] ?? 1);
    const isOwn = (file: string): boolean => {
      const [, owner, number = "1"] = CHARTER.exec(file) ?? [];
      return owner?.toLowerCase() === name && Number(number) === wanted;
    };
    return files.find((file) => file.toLowerCase() === `charters/${named}`) ?? files.find(isOwn);
  }

  #claimIn({ name, archetype, charter, line }: RosterRow, file: string | undefined): Claim | undefined {
    // A Forge's dispatch quotes the lines that it is to write for others.
    if (/^(?:forge|deputy)/i.test(archetype ?? "") || /^(?:forge|deputy)\b/.test(name)) return undefined;
    const parsed = this.#parsed;
    if (file === undefined) {
      if (charter !== null) parsed.warn(ROSTER, line, `${charter} is missing, so what ${name} owned is unknown.`);
      return { owns: [] };
    }
    const owned = ownedByCharter(parsed.textOf(file));
    if (!this.#chartersRead.has(file)) {
      if (!owned) parsed.warn(file, 1, `it has no OWN: line, so what ${name} owned is unknown.`);
      for (const item of owned?.unread ?? [])
        parsed.warn(file, owned?.line ?? 1, `"${item}" is no plain path or glob, and is not compared.`);
    }
    this.#chartersRead.add(file);
    return { owns: owned?.globs ?? [], evidence: parsed.evidence(file, owned?.line ?? 1) };
  }
}
