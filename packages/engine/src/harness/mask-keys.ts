import { maskKeys } from "../base/text/secrets.ts";
import type { Observation } from "./observation.ts";

/** Masks keys in names that come from a conversation's text. To some adapters, `$WORD` in a prompt may be a command. */
export function withoutKeys(observation: Observation): Observation {
  if (observation.type === "file-written") return { ...observation, path: maskKeys(observation.path) };
  if (observation.type === "command-invoked") return { ...observation, name: maskKeys(observation.name) };
  return observation;
}
