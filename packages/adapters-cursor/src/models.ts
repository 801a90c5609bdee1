// Which model worked.
import { asObjects, asText, excerpt, type JsonObject, type Observation } from "@escouade/engine/adapter";
import type { Place } from "./tools.ts";

export interface Model {
  readonly model: string;
  readonly tier?: string;
}

/** `default` is Auto, which does not say what it chose. */
export function modelNamed(name: unknown): Model | undefined {
  const model = excerpt(asText(name));
  return model === undefined || model === "default" ? undefined : { model };
}

/** A hook's `model` has the effort and the speed in its name. `model_id`, where there is one, has neither. */
export function modelOfHook({ model, model_id: id, model_params: parameters }: JsonObject): Model | undefined {
  const plain = modelNamed(id);
  if (!plain) return modelNamed(model);
  const isFast =
    asText(model)?.endsWith("-fast") ||
    asObjects(parameters).some(({ id: name, value }) =>
      name === "fast" ? String(value) === "true" : value === "fast",
    );
  return isFast && !plain.model.endsWith("-fast") ? { ...plain, tier: "fast" } : plain;
}

/** The place is the turn's, so a model counts once in it. */
export function modelUsed(turn: Place, used: Model | undefined): Observation[] {
  return used ? [{ type: "model-used", ...turn, key: `${turn.key}:${used.model}:${used.tier ?? ""}`, ...used }] : [];
}
