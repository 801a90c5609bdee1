// An agent's task and result, and each turn's prompt and reply. The files in the agent's folder are only copies.
import { Effect } from "effect";
import { Journal } from "../../store/journal/journal.ts";

type Kind = "task" | "result" | "old plan" | "new plan" | `${"prompt" | "reply" | "draft"} ${number}`;

export const keptText = Effect.fnUntraced(function* (kind: Kind, agent: string) {
  const [event] = yield* (yield* Journal).read(`${kind} ${agent}`);
  return event?.type === "text-kept" ? event.text : undefined;
});

/** Keeps a text unless one is kept already, and gives the one that stands. */
export const keepText = Effect.fnUntraced(function* (kind: Kind, agent: string, text: string) {
  const [event] = yield* (yield* Journal).decide(`${kind} ${agent}`, (past) =>
    past.length > 0 ? [] : [{ type: "text-kept", text }],
  );
  return event?.type === "text-kept" ? event.text : text;
});
