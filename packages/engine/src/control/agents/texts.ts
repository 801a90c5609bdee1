// An agent's task and its result, or in a squad each turn's prompt and reply. The journal keeps them, and the files in the agent's folder are copies.
import { Effect } from "effect";
import { Journal } from "../../store/journal/journal.ts";

type Kind = "task" | "result" | "old plan" | "new plan" | `${"prompt" | "reply" | "draft"} ${number}`;

export const keptText = Effect.fnUntraced(function* (kind: Kind, agent: string) {
  const [event] = yield* (yield* Journal).read(`${kind} ${agent}`);
  return event?.type === "text-kept" ? event.text : undefined;
});

/** The first text stands. Gives it. */
export const keepText = Effect.fnUntraced(function* (kind: Kind, agent: string, text: string) {
  const [event] = yield* (yield* Journal).decide(`${kind} ${agent}`, (past) =>
    past.length > 0 ? [] : [{ type: "text-kept", text }],
  );
  return event?.type === "text-kept" ? event.text : text;
});
