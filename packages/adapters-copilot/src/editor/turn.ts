// What the editor calls a request is a turn: one prompt, with all that the agent did about it.
import { asCount, asObject, asObjects, asText, asTime, type JsonObject, type Observed } from "@escouade/engine/adapter";

type Outcome = Observed<"turn-ended">["outcome"];

/** By `modelState.value`. The other states are those of a turn under way. */
const OUTCOMES = new Map<unknown, Outcome>([
  [1, "done"],
  [2, "interrupted"],
  [3, "failed"],
]);

export interface Turn {
  readonly key: string;
  /** Its rank in the chat. */
  readonly line: number;
  readonly request: JsonObject;
  readonly result: JsonObject;
  readonly metadata: JsonObject;
  /** What the chat shows of the response, in order. */
  readonly parts: readonly JsonObject[];
  readonly at: number | null;
  readonly endedAt: number | null;
  /** Undefined while it is under way. */
  readonly outcome: Outcome | undefined;
}

function outcomeOf({ modelState, isCanceled, result, response }: JsonObject): Outcome | undefined {
  const error = asObject(asObject(result)?.errorDetails);
  if (isCanceled === true || error?.code === "canceled") return "interrupted";
  const state = asObject(modelState);
  const outcome = state ? OUTCOMES.get(state.value) : result || asObjects(response).length > 0 ? "done" : undefined;
  return error && outcome !== "interrupted" ? "failed" : outcome;
}

export function turnsOf(chat: JsonObject, session: string): Turn[] {
  const keys = new Set<string>();
  return asObjects(chat.requests).map((request, index, all) => {
    const id = asText(request.requestId) ?? session;
    const key = keys.has(id) || id === session ? `${id}:${index}` : id;
    keys.add(id);
    const result = asObject(request.result) ?? {};
    const at = asTime(request.timestamp) ?? null;
    const elapsed = asCount(asObject(result.timings)?.totalElapsed ?? request.elapsedMs);
    const measuredEnd = at === null || elapsed === undefined ? null : at + elapsed;
    return {
      key,
      line: index + 1,
      request,
      result,
      metadata: asObject(result.metadata) ?? {},
      parts: asObjects(request.response),
      at,
      // A turn that the editor died in is closed when the chat is next opened, which may be days later.
      endedAt: measuredEnd ?? (request.result ? asTime(asObject(request.modelState)?.completedAt) : undefined) ?? null,
      outcome: outcomeOf(request) ?? (index < all.length - 1 ? "interrupted" : undefined),
    };
  });
}
