import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Cast } from "@escouade/engine/runtime";
import { ClaudeSession } from "./claude-session.ts";
import { CodexSession } from "./codex-session.ts";
import type { Opening, Session } from "./session.ts";

const CLAUDE = { harness: "claude", models: { flash: "claude-sonnet-5-5", strong: "claude-opus-5" } };
const CODEX = { harness: "codex", models: { flash: "gpt-5.4", strong: "gpt-5.5" } };

/** The model of a session's sub-agents. */
export const lighterThan = (session: Session): string =>
  (session instanceof CodexSession ? CODEX : CLAUDE).models.flash;

/** Writes a file as if at some time in the past. */
export function backdate(path: string, text: string, at: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, at / 1000, at / 1000);
}

/** A transcript with all its times moved on. */
export const shifted = (text: string, ms: number): string =>
  text.replace(/\d{4}-\d\d-\d\dT[\d:.]{12}Z/g, (time) => new Date(Date.parse(time) + ms).toISOString());

export class Studio {
  readonly home: string;
  readonly now: number;
  readonly #sessions: Session[] = [];
  readonly #ends = new Map<Session, number>();

  constructor(home: string, now: number) {
    this.home = home;
    this.now = now;
  }

  /** An instant on an earlier day, by the local clock. */
  daysAgo(days: number, hour: number, minute = 0): number {
    const today = new Date(this.now);
    return new Date(today.getFullYear(), today.getMonth(), today.getDate() - days, hour, minute).getTime();
  }

  claude(project: string, branch: string, at: number): ClaudeSession {
    return this.#keep(new ClaudeSession(this.#opening(join(this.home, project), branch, CLAUDE.models.strong, at)));
  }

  codex(project: string, branch: string, at: number): CodexSession {
    return this.#keep(new CodexSession(this.#opening(join(this.home, project), branch, CODEX.models.strong, at)));
  }

  castOf(project: string): Cast {
    return {
      project: join(this.home, project),
      troupes: [CLAUDE, CODEX],
      hire: (harness, model, folder, at) => {
        const [Kind, { models }] = harness === CODEX.harness ? [CodexSession, CODEX] : [ClaudeSession, CLAUDE];
        return this.#keep(new Kind(this.#opening(folder, "main", model ?? models.strong, at)));
      },
    };
  }

  /** Moves a whole session in time, since its length is known only once it has been played. */
  endAt(session: Session, at: number): void {
    this.#ends.set(session, at);
  }

  save(): void {
    for (const session of this.#sessions) {
      const end = this.#ends.get(session) ?? session.at;
      for (const [path, text] of session.files())
        backdate(path, end === session.at ? text : shifted(text, end - session.at), end);
    }
  }

  #opening(folder: string, branch: string, model: string, at: number): Opening {
    return { home: this.home, seed: `session ${this.#sessions.length}`, folder, branch, model, at };
  }

  #keep<Kind extends Session>(session: Kind): Kind {
    this.#sessions.push(session);
    return session;
  }
}
