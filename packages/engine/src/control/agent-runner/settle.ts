// The end of an agent, and of one that a dead supervisor left behind.
import { rmSync } from "node:fs";
import { Effect } from "effect";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { statOf } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read-text.ts";
import { endTree } from "../../base/process/tree.ts";
import type { AgentHandle } from "../agents/agent-handle.ts";
import { MAX_RESULT_BYTES } from "../agents/reply.ts";
import { keepText } from "../agents/texts.ts";
import { costOf } from "./limits.ts";

export const endProcesses = Effect.fnUntraced(function* (handle: AgentHandle) {
  const { launch } = handle.agent.state.context;
  const graceMs = handle.services.settings.graceSeconds * 1000;
  const survivors = launch ? yield* Effect.promise(() => endTree(launch, graceMs)) : [];
  if (survivors.length > 0)
    yield* handle.note("warning", `These processes could not be ended: ${survivors.join(", ")}.`);
});

/** An agent that did not finish keeps all that it said. One that wrote `result.md` itself keeps that too. */
function resultOf({ agent, files, reply }: AgentHandle): string {
  const said = reply.text(agent.state.context.stop?.ending === "done" ? "last message" : "all");
  const written = statOf(files.result)?.isFile() ? readText(files.result, MAX_RESULT_BYTES) : "";
  return written === "" || written === said ? said : `${written.trimEnd()}\n\n${said}`;
}

export const settle = Effect.fnUntraced(function* (
  handle: AgentHandle,
  {
    exitCode = null,
    statedUsd,
  }: { readonly exitCode?: number | null | undefined; readonly statedUsd?: number | undefined },
) {
  const { reply, files, log } = handle;
  if (reply.isFull) yield* handle.note("warning", `Its result was cut at ${MAX_RESULT_BYTES / 2 ** 20} MiB.`);
  const own = yield* Effect.orElseSucceed(
    Effect.try(() => resultOf(handle)),
    () => undefined,
  );
  const said = own ?? reply.text("all");
  const result = handle.agent.spec.isOffRecord ? said : yield* keepText("result", handle.id, said);
  // A file that could not be read is not written over.
  if (own !== undefined) yield* Effect.ignore(Effect.try(() => writeAtomically(files.result, result)));
  const cost = yield* Effect.orElseSucceed(costOf(handle, statedUsd, true), () => ({ costUsd: statedUsd ?? null }));
  const { ending, reason } = handle.agent.state.context.stop ?? {};
  log.note("ends", [ending, reason].filter(Boolean).join(". "));
  yield* handle.record({ type: "agent-settled", exitCode, ...cost });
  rmSync(files.scratch, { recursive: true, force: true });
});

/** Recovers an agent whose supervisor died. Its pipes died too, so its processes are ended first. */
export const recover = Effect.fnUntraced(function* (handle: AgentHandle) {
  const { state } = handle.agent;
  const lastHeard = statOf(handle.files.log)?.mtimeMs ?? 0;
  const ranMs = state.matches({ running: "working" }) ? Math.max(0, lastHeard - (state.context.since ?? lastHeard)) : 0;
  yield* endProcesses(handle);
  if (yield* handle.record({ type: "agent-interrupted", ranMs }))
    handle.log.note("interrupted", "Its supervisor died.");
  if (handle.agent.state.matches("stopping")) yield* settle(handle, {});
});
