// Runs a task's or a criterion's check. The engine does this itself, so no agent's word stands for it.
import { resolve } from "node:path";
import { Effect } from "effect";
import { statOf } from "../../../base/files/paths.ts";
import { type CommandResult, runCommand } from "../../../base/process/command.ts";
import { deliverablesOf, type SquadState } from "../../../domain/squad/state.ts";
import type { Host } from "../../../harness/kit/host.ts";

export function runCheck(
  squad: SquadState,
  subject: string,
  mark: string,
  env: Host["env"],
): Effect.Effect<CommandResult> {
  const { checkout: cwd, mission } = squad.opening;
  const task = squad.tasks.get(subject)?.task;
  const command = task ? task.check : (squad.criteria.find(({ id }) => id === subject)?.criterion.text ?? null);
  const missing = task ? deliverablesOf(squad, task).filter((path) => !statOf(resolve(cwd, path))) : [];
  if (missing.length > 0)
    return Effect.succeed({ passed: false, output: `These deliverables do not exist: ${missing.join(", ")}` });
  return command === null
    ? Effect.succeed({ passed: true, output: "" })
    : runCommand({ command, cwd, env, mark, ms: mission.checkMs });
}
