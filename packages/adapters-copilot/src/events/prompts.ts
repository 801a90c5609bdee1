// Prompts, who wrote them, and the skills that come with them.
import {
  asObject,
  asObjects,
  asText,
  excerpt,
  fingerprint,
  modeFacts,
  type Observed,
  type PromptFacts,
  promptFacts,
} from "@escouade/engine/adapter";
import { promptOf, skillExpandedIn, withoutClock } from "../typed-skill.ts";
import { reportContext } from "./context.ts";
import { type Event, remember } from "./state.ts";
import { openTurn, turnOf } from "./turns.ts";

const IMAGE = /^image\/|\.(?:png|jpe?g|gif|webp)$/i;

export function readSkill(event: Event): void {
  const { data, place, state } = event;
  const name = excerpt(asText(data.name));
  // An agent that has a skill preloaded did not choose it.
  if (name === undefined || data.trigger === "context-load") return;
  const isTyped = data.trigger === undefined ? !turnOf(event) : data.trigger === "user-invoked";
  if (isTyped && place.agent === undefined) remember(state.skills, name);
  else event.observe({ type: "command-invoked", ...place, name, by: "agent" });
}

export function readHookEnd({ data, place, state }: Event): void {
  const { decision, reason } = asObject(data.output) ?? {};
  if (decision !== "block" || place.agent !== undefined) return;
  // Nothing else tells a stop hook's feedback from a prompt that a person queued.
  if (data.hookType === "agentStop") state.feedback = fingerprint(asText(reason) ?? "");
  // A typed skill is recorded before its prompt is refused, and would go to the next one.
  if (data.hookType === "userPromptSubmitted") state.skills = [];
}

/** Undefined for a message that joins the turn under way. */
function originOf(event: Event, prompt: string): Observed<"turn-started">["origin"] | undefined {
  const { data, place, state } = event;
  const source = data.source === "user" ? undefined : asText(data.source);
  const isWorking = turnOf(event) !== undefined;
  if (source?.startsWith("skill")) return undefined;
  if (place.agent !== undefined) return isWorking ? undefined : "parent";
  // Autopilot and a stop hook's feedback go on with the same work, as a notice does.
  if (data.isAutopilotContinuation === true || prompt === state.feedback) return "notice";
  if (source !== undefined) return isWorking ? undefined : state.notice ? "notice" : "harness";
  return isWorking && data.delivery === "steering" ? undefined : "person";
}

function factsOf(text: string, { data }: Event): PromptFacts {
  const hasImage = asObjects(data.attachments).some(({ mimeType, path }) =>
    IMAGE.test(asText(mimeType) ?? asText(path) ?? ""),
  );
  return promptFacts(text, { hasImage });
}

function reportMode({ data, place, state, observe }: Event): void {
  const isPlanning = data.agentMode === undefined ? state.isPlanning === true : data.agentMode === "plan";
  for (const fact of modeFacts({ isPlanning, wasPlanning: state.wasPlanning === true }, place)) observe(fact);
  state.wasPlanning = isPlanning;
}

function startTypedTurn(event: Event, names: readonly string[], typed: string, sent: string): void {
  const { place, state, observe } = event;
  const args = typed.replace(/^\s*\/\S+/, "");
  const prompt = promptOf(skillExpandedIn(sent) ?? { name: names[0] ?? "", args });
  const branch = state.context?.branch;
  observe({ type: "turn-started", ...place, origin: "person", branch, prompt, ...factsOf(args, event) });
  names.forEach((name, index) => {
    const key = index === 0 ? place.key : `${place.key}:${index}`;
    observe({ type: "command-invoked", ...place, key, name, args: excerpt(args), by: "person" });
  });
}

export function readPrompt(event: Event): void {
  const { data, place, state } = event;
  const sent = withoutClock(asText(data.transformedContent) ?? "");
  const typed = asText(data.content) ?? sent;
  const prompt = fingerprint(typed);
  const origin = originOf(event, prompt);
  const isOwn = place.agent === undefined;
  const mayBeTyped = isOwn && origin !== "notice" && (origin !== undefined || data.source === undefined);
  const hasSkills = mayBeTyped && state.skills.length > 0;
  if (hasSkills) startTypedTurn(event, state.skills.splice(0), typed, sent);
  else if (origin === undefined) {
    const isPersons = isOwn && (data.source ?? "user") === "user";
    if (isPersons) event.observe({ type: "prompt-added", ...place, ...factsOf(typed, event) });
    return;
  } else {
    const { call, from } = (origin === "notice" && state.notice) || {};
    const facts = origin === "person" ? factsOf(typed, event) : {};
    const branch = state.context?.branch;
    event.observe({ type: "turn-started", ...place, origin, branch, prompt, call, from, ...facts });
  }
  reportContext(event);
  if (hasSkills || origin === "person") reportMode(event);
  if (isOwn) state.feedback = undefined;
  openTurn(event);
}
