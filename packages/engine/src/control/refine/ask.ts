// Has an agent answer a task. The journal gets only where the task was, and nothing of the reply.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Effect } from "effect";
import { reasonWithPath } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import type { Caller } from "../agents/caller.ts";
import { answerGate, cancel, wait } from "../agents/manage.ts";
import type { AgentReport } from "../agents/report.ts";
import { spawnAgents } from "../agents/spawn.ts";
import { MAX_ANSWER_BYTES } from "./answer.ts";
import type { Offer } from "./offer.ts";
import { RefineError, type Refiner } from "./task.ts";

const MAX_MINUTES = 20;
const WAIT_MS = 600_000;

const failure = (what: string): RefineError => new RefineError({ message: `${what} Nothing was changed.` });

const attempt = <Result>(what: string, action: () => Result) =>
  Effect.try({ try: action, catch: (error) => failure(`Cannot ${what}: ${reasonWithPath(error)}.`) });

const remove = (folder: string) => Effect.ignore(Effect.try(() => rmSync(folder, { recursive: true, force: true })));

/** Its first line names the agent's piece of work, which is a cost of the project like any other. */
const pointerTo = (subject: Refiner["subject"], path: string): string =>
  [
    `Second reading for escouade refine ${subject}`,
    `Your task is in ${path}`,
    "Read that file to its end, in parts if it is long. It holds all that you need. Write no file.",
    "Your last message must be the JSON that it asks for, and nothing else.",
  ].join("\n\n");

/** A reader needs nothing that a gate guards, so each is denied. */
const outcomeOf = Effect.fnUntraced(function* (caller: Caller, id: string) {
  for (;;) {
    const [agent] = (yield* wait(caller, id, WAIT_MS)).members;
    if (agent && agent.endedAt !== null) return agent;
    if (agent?.waitingFor === "usage limit") return yield* failure("The agent met a usage limit. Try again later.");
    for (const gate of agent?.gates ?? []) yield* Effect.ignore(answerGate(caller, id, gate.id, false));
  }
});

export interface AgentAnswer extends Pick<AgentReport, "id" | "costUsd" | "refusals" | "violations" | "warnings"> {
  readonly reply: string;
}

/** However this ends, the agent is stopped, and the task and the reply are removed. */
export const askAgent = Effect.fnUntraced(function* (
  asker: Caller,
  subject: Refiner["subject"],
  prompt: string,
  { harness, model, maxUsd }: Offer,
) {
  // The command itself waits for the answer, so no parent is to be woken or charged.
  const caller = { ...asker, parent: null };
  const folder = yield* Effect.acquireRelease(
    attempt("make a temporary folder", () => mkdtempSync(join(tmpdir(), "escouade-refine-"))),
    remove,
  );
  const path = join(folder, "task.md");
  yield* attempt("write the task", () => writeFileSync(path, prompt, { mode: 0o600 }));
  const members = [{ role: "refiner", task: pointerTo(subject, path), owns: [], shell: false }];
  const terms = { harness, model: model ?? undefined, maxUsd, maxMinutes: MAX_MINUTES, isOffRecord: true };
  const { id } = yield* Effect.acquireRelease(spawnAgents(caller, { members, isTeam: false }, terms), (spawned) =>
    Effect.andThen(
      Effect.ignore(cancel(caller, spawned.id)),
      Effect.forEach(spawned.members, (member) => remove(member.folder)),
    ),
  );
  const { status, reason, resultPath, costUsd, refusals, violations, warnings } = yield* outcomeOf(caller, id);
  if (status !== "done")
    return yield* failure(`The agent ${status === "failed" ? "failed" : "was canceled"}.${reason ? ` ${reason}` : ""}`);
  const reply = yield* attempt("read the answer", () => readText(resultPath, MAX_ANSWER_BYTES));
  return { id, reply, costUsd, refusals, violations, warnings } satisfies AgentAnswer;
}, Effect.scoped);
