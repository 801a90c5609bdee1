// A scripted agent's session: its clock and its use of tokens. A subclass writes it down as its harness would.
import { createHash } from "node:crypto";
import type { Tokens } from "@escouade/engine/core";
import type { Performer } from "@escouade/engine/runtime";

export const MINUTE = 60_000;
const CACHE_MS = 60 * MINUTE;
const SYSTEM_TOKENS = 14_000;

export interface Opening {
  readonly home: string;
  /** The session's id and all its random figures follow from the seed. */
  readonly seed: string;
  readonly folder: string;
  readonly branch: string;
  readonly model: string;
  readonly at: number;
}

export type Call =
  | { readonly kind: "read" | "edit"; readonly path: string }
  | { readonly kind: "run"; readonly command: string }
  | { readonly kind: "use"; readonly tool: string; readonly input: object };

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");
const uuidOf = (text: string): string =>
  hashOf(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");

export abstract class Session implements Performer {
  readonly opening: Opening;
  readonly id: string;
  readonly model: string;
  readonly requests: { at: number; tokens: Tokens }[] = [];
  readonly records: object[] = [];
  readonly helpers: Session[] = [];
  at: number;
  #chance: number;
  #serial = 0;
  #cached = 0;
  #fresh = SYSTEM_TOKENS;

  constructor(opening: Opening) {
    this.opening = opening;
    this.id = uuidOf(opening.seed);
    this.model = opening.model;
    this.at = opening.at;
    this.#chance = Number.parseInt(this.id.slice(0, 7), 16) + 1;
  }

  abstract readonly path: string;
  /** Types a prompt. One that starts with a slash enters a step of the workflow. */
  abstract type(prompt: string): this;
  abstract reply(text: string): this;
  /** Launches a sub-agent, and waits for it. */
  abstract delegate(role: string, model: string, work: (helper: Session) => void): this;
  /** Writes the request that makes a call, and gives a function that writes its result. */
  protected abstract call(call: Call, tokens: Tokens): (error?: string, output?: string) => void;

  /** The session's transcript, and those of its sub-agents. */
  files(): (readonly [path: string, text: string])[] {
    const text = this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
    return [[this.path, text], ...this.helpers.flatMap((helper) => helper.files())];
  }

  waitUntil(at: number): this {
    this.at = Math.max(this.at, at);
    return this;
  }

  pause(minutes: number): this {
    return this.waitUntil(this.at + this.about(minutes * MINUTE));
  }

  read(...paths: string[]): this {
    for (const path of paths) this.#act({ kind: "read", path }, 350, 300, 3200);
    return this;
  }

  edit(...paths: string[]): this {
    for (const path of paths) this.#act({ kind: "edit", path }, 2000, 400, 150);
    return this;
  }

  /** Reads each file, and edits it and its test. */
  rewrite(...paths: readonly string[]): this {
    for (const path of paths) this.read(path).edit(path, path.replace(/\.js$/, ".test.js"));
    return this;
  }

  run(command: string, error?: string): this {
    this.#act({ kind: "run", command }, 300, /^(?:git|gh) /.test(command) ? 800 : 35_000, 1400, error);
    return this;
  }

  /** Runs a command whose output matters. */
  show(command: string, output: string): this {
    const end = this.call({ kind: "run", command }, this.think(300));
    this.at += this.about(800);
    end(undefined, output);
    return this;
  }

  /** Starts a command that has yet to end. */
  begin(command: string): this {
    this.call({ kind: "run", command }, this.think(300));
    return this;
  }

  use(tool: string, input: object): this {
    this.#act({ kind: "use", tool: `mcp__escouade__${tool}`, input }, 250, 200, 50);
    return this;
  }

  #act(call: Call, output: number, ms: number, resultTokens: number, error?: string): void {
    const end = this.call(call, this.think(output));
    this.at += this.about(ms);
    this.#fresh += this.about(resultTokens);
    end(error);
  }

  /** Takes the time of one request, and gives its tokens. */
  protected think(usualOutput: number): Tokens {
    const output = this.about(usualOutput);
    const context = this.#cached + this.#fresh;
    const cacheRead = this.at - (this.requests.at(-1)?.at ?? 0) < CACHE_MS ? this.#cached : 0;
    const tokens = { input: 4, output, cacheRead, cacheWrite: context - cacheRead };
    [this.#cached, this.#fresh] = [context, output];
    this.at += 2500 + output * 18;
    this.requests.push({ at: this.at, tokens });
    return tokens;
  }

  /** A random number within a third of `figure`, which is the same each time that the demo is laid out. */
  protected about(figure: number): number {
    this.#chance = (this.#chance * 48_271) % 2_147_483_647;
    return Math.round((figure * (2 + (2 * this.#chance) / 2_147_483_647)) / 3);
  }

  protected newId(): string {
    return uuidOf(`${this.id} ${this.#serial++}`);
  }

  protected get timestamp(): string {
    return new Date(this.at).toISOString();
  }

  protected helperOpening(model: string): Opening {
    return { ...this.opening, seed: this.newId(), model, at: this.at + 500 };
  }
}
