// What a person wrote, apart from what Codex or an editor wrote into the same prompt.
import { type Observed, type PromptFacts, planTitle, promptFacts } from "@escouade/engine/adapter";
import { withoutMentions } from "./skills.ts";

/** An editor lists its open files before this heading. */
const REQUEST = /^## My request(?: for Codex)?:/m;
/** Codex sends these prompts when a plan is accepted: in its own thread, or in a new one. */
const ACCEPTANCE = "Implement the plan.";
const HAND_OVER = /^A previous agent produced the plan below.*/;

export type Acceptance = Pick<Observed<"planning-ended">, "accepted" | "title">;

export const isAcceptance = (text: string): boolean => text.trim() === ACCEPTANCE;

export function handOverIn(text: string): Acceptance | undefined {
  const opening = HAND_OVER.exec(text)?.[0];
  return opening === undefined ? undefined : { accepted: true, title: planTitle(text.slice(opening.length)) };
}

export function requestIn(text: string): string {
  const request = text.startsWith("# ") ? REQUEST.exec(text) : null;
  return request ? text.slice(request.index + request[0].length) : text;
}

export function factsOfTyped(text: string, hasImage = false): PromptFacts {
  const handOver = handOverIn(text);
  // A plan is the agent's own text, so only its title can tell what the person wanted.
  if (handOver) return promptFacts(handOver.title ?? "");
  return promptFacts(withoutMentions(requestIn(text)), { hasImage });
}
