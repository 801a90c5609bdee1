// Whether a session is in plan mode, by the modes and options that its agent lists.
import { asObject, asObjects, asText, type JsonObject } from "../../base/json.ts";

/** An id may be a URL. */
const isPlan = (id: string): boolean => id === "plan" || id.endsWith("#plan");

export class Mode {
  /** Codex keeps plan mode in an option apart from its modes, which are about permissions. */
  readonly #plans = { mode: false, collaboration_mode: false };

  get isPlanning(): boolean {
    return this.#plans.mode || this.#plans.collaboration_mode;
  }

  /** Takes anything that may name the session's mode. */
  configure({ configOptions, modes, modeId, currentModeId }: JsonObject): void {
    const named = asText(currentModeId ?? modeId ?? asObject(modes)?.currentModeId);
    if (named !== undefined) this.#plans.mode = isPlan(named);
    for (const { category, id, currentValue } of asObjects(configOptions)) {
      const option = category ?? id;
      if (option === "mode" || option === "collaboration_mode")
        this.#plans[option] = isPlan(asText(currentValue) ?? "");
    }
  }
}
