// Holds an agent to its policy, one request at a time.
import { Effect } from "effect";
import { excerpt } from "../../base/text/excerpt.ts";
import { isWithdrawn } from "../../domain/agent/delegation.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import { sharedFolderOf } from "../agents/folders.ts";
import { isForPerson } from "../policy/for-person.ts";
import { judge, type Policy } from "../policy/policy.ts";
import type { Permission } from "./requests.ts";

const MAX_GATES = 100;
const CANCELLED: Permission = { kind: "cancelled" };

export function policyOf({ agent: { spec, state }, stream, files, services }: AgentHandle): Policy {
  const { id, checkout } = stream.state.opening;
  const shared = spec.squad?.folder ?? sharedFolderOf(services.dataFolder, id);
  const { owns = spec.owns, allow = [], gates = [], humanGates = [] } = state.context.terms ?? {};
  return {
    checkout,
    folders: shared ? [files.folder, shared] : [files.folder],
    owns,
    shell: spec.shell,
    hasWorktree: spec.plan !== undefined,
    allow: [...services.settings.allow, ...allow],
    gates: [...services.settings.gates, ...gates, ...humanGates],
  };
}

export const permissionFor = Effect.fnUntraced(function* (handle: AgentHandle, action: Action) {
  const isAtWork = (): boolean => handle.agent.state.matches({ running: "working" }) && !isWithdrawn(handle.agent);
  if (!isAtWork()) return CANCELLED;
  const ruling = judge(action, policyOf(handle));
  if (ruling.kind === "allow") return { kind: "granted" } satisfies Permission;

  let { reason } = ruling;
  if (ruling.kind === "gate" && handle.agent.state.context.gatesOpened < MAX_GATES) {
    const gate = `g${handle.agent.state.context.gatesOpened + 1}`;
    const forPerson = isForPerson(
      action,
      handle.stream.state.opening.checkout,
      handle.agent.state.context.terms?.humanGates ?? [],
    );
    handle.log.note("waits", reason);
    yield* handle.record({ type: "gate-opened", gate, action: ruling.action, reason, forPerson });
    yield* handle.until(({ state }) => !isAtWork() || !state.context.gates.some((open) => open.gate === gate));
    const granted = handle.agent.state.context.answers.get(gate);
    if (granted === undefined || !isAtWork()) return CANCELLED;
    if (granted) return { kind: "granted" } satisfies Permission;
    reason = `\`${excerpt(ruling.action)}\` was denied at its gate.`;
  }
  yield* handle.note("refusal", reason);
  return { kind: "refused", reason } satisfies Permission;
});

const keyOf = (action: Action): string =>
  action.kind === "shell" ? action.command.trim() : "tool" in action ? action.tool : action.kind;

/** Some harnesses run commands and tools without asking. Their changes to files are audited separately. */
export const noteUnasked = Effect.fnUntraced(function* (
  handle: AgentHandle,
  ran: readonly Action[],
  asked: readonly Action[],
) {
  const policy = policyOf(handle);
  const known = new Set(asked.map(keyOf));
  for (const action of ran.filter((one) => one.kind !== "write" && !known.has(keyOf(one)))) {
    const ruling = judge(action, { ...policy, shell: true });
    if (ruling.kind !== "allow") yield* handle.note("violation", `It did not ask: ${ruling.reason}`);
    else if (action.kind === "shell" && !policy.shell)
      yield* handle.note("warning", "Its harness ran commands without asking, although it was given no shell.");
  }
});
