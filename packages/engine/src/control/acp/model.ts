// Puts a session on the model that was asked for, and never on another.
import type { ClientContext } from "@agentclientprotocol/sdk";
import { asObject, asObjects, asText, type JsonObject } from "../../base/json.ts";

const MAX_LISTED = 40;

interface Choice {
  readonly value: string;
  readonly name: string | undefined;
}

function modelOption(answer: unknown): JsonObject | undefined {
  const selects = asObjects(asObject(answer)?.configOptions).filter(({ type }) => type === "select");
  return selects.find(({ id }) => id === "model") ?? selects.find(({ category }) => category === "model");
}

const choicesAmong = (entries: readonly JsonObject[], field: string): Choice[] =>
  entries.flatMap((entry) => {
    const value = asText(entry[field]);
    return value === undefined ? choicesAmong(asObjects(entry.options), field) : { value, name: asText(entry.name) };
  });

function listOf(choices: readonly Choice[]): string {
  const values = choices.slice(0, MAX_LISTED).map(({ value }) => value);
  return values.join(", ") + (choices.length > MAX_LISTED ? ` and ${choices.length - MAX_LISTED} more` : "");
}

/** `opened` is the answer that opened the session. Agents that predate config options list `models` in it. */
export async function chooseModel(
  agent: ClientContext,
  { sessionId, opened, label }: { readonly sessionId: string; readonly opened: unknown; readonly label: string },
  model: string,
): Promise<void> {
  const option = modelOption(opened);
  const choices = option
    ? choicesAmong(asObjects(option.options), "value")
    : choicesAmong(asObjects(asObject(asObject(opened)?.models)?.availableModels), "modelId");
  if (choices.length === 0)
    throw new Error(`${label} offers no choice of model over ACP. Spawn the agent without a model.`);
  const named = choices.filter(({ name }) => name?.toLowerCase() === model.toLowerCase());
  const choice = choices.find(({ value }) => value === model) ?? (named.length === 1 ? named[0] : undefined);
  if (!choice) throw new Error(`${label} has no model "${model}". It has: ${listOf(choices)}.`);

  const { value } = choice;
  if (!option) return void (await agent.request("session/set_model", { sessionId, modelId: value }));
  const answer = await agent.request("session/set_config_option", { sessionId, configId: String(option.id), value });
  const current = asText(modelOption(answer)?.currentValue) ?? value;
  if (current !== value) throw new Error(`${label} was asked for the model "${value}", and kept "${current}".`);
}
