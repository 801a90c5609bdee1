// What the engine gives to an adapter's methods.
import type { JsonObject } from "../../base/json.ts";

/** The machine as an adapter may know it. Use it in place of `process.env` and `os.homedir()`. */
export interface Host {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Set only while `escouade refine work` reads a source again. `read` then passes it each prompt and each reply. */
  readonly overhear?: Overhear | undefined;
}

/** A prompt or a reply of a session's own agent. It is no observation, and is never stored. */
export interface Said {
  readonly session: string;
  /** For a prompt, the `line` of its `turn-started`. */
  readonly line: number;
  readonly by: "person" | "agent";
  readonly text: string;
}

export type Overhear = (said: Said) => void;

export interface HookCall {
  readonly payload: JsonObject;
  /** The event's name, for a harness whose payloads do not carry it. */
  readonly event: string | undefined;
  /** When the hook ran. */
  readonly at: number;
}
