// What the engine gives to an adapter's methods.
import type { JsonObject } from "../../base/json.ts";

/** The machine as an adapter may know it. Use it in place of `process.env` and `os.homedir()`. */
export interface Host {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface HookCall {
  readonly payload: JsonObject;
  /** The event's name, for a harness whose payloads do not carry it. */
  readonly event: string | undefined;
  /** When the hook ran. */
  readonly at: number;
}
