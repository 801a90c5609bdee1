import { asObject, asText, excerpt, type JsonObject } from "@escouade/engine/adapter";

/** Where a thread stands among the others. */
export interface Lineage {
  readonly thread: string;
  /** The session that the thread's facts go under. */
  readonly session: string;
  /** For a sub-agent, the thread that started it. */
  readonly launcher: string | undefined;
  readonly role: string | undefined;
}

export function lineageOf(meta: JsonObject): Lineage | undefined {
  const thread = asText(meta.id);
  if (thread === undefined) return undefined;
  const kind = asObject(meta.source)?.subagent;
  const spawn = asObject(asObject(kind)?.thread_spawn);
  const root = meta.session_id === thread ? undefined : asText(meta.session_id);
  const launcher = asText(meta.parent_thread_id) ?? asText(spawn?.parent_thread_id) ?? (kind ? root : undefined);
  const role = meta.agent_role ?? spawn?.agent_role ?? meta.agent_type ?? asObject(kind)?.other ?? kind;
  // An older rollout names only its parent. If that is a sub-agent too, the engine folds it into the root.
  const session = launcher === undefined ? thread : (root ?? launcher);
  return { thread, session, launcher, role: excerpt(asText(role)) };
}
