// Tells a person that an agent has come to need them.
import { reasonOf } from "@escouade/engine/adapter";
import { type AgentView, type Board, printable } from "@escouade/engine/core";
import { spawnProgram } from "@escouade/engine/runtime";
import { needOf } from "./view.ts";

const TIMEOUT_MS = 10_000;
const MAX_AT_ONCE = 5;

/** Gives a key for each of an agent's needs, so that a need rings once however long it lasts. */
function needsOf({ harness, id, status, waitingFor, since, needsPerson, trips }: AgentView): string[] {
  const byBrake = waitingFor === "brake" || status === "working";
  const own = needsPerson && !byBrake ? [`${status} ${waitingFor} ${since}`] : [];
  return [...own, ...trips.map(({ brake, at }) => `${brake} ${at}`)].map((need) => `${harness} ${id} ${need}`);
}

export class Alerts {
  /** Why the configured command last failed. */
  problem: string | undefined;
  #announced: ReadonlySet<string> | undefined;
  readonly #onEnd: () => void;

  /** The command ends between two looks, so `onEnd` is the moment to show `problem`. */
  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  /** The first board rings no bell, since the person has just asked for it and is looking. */
  update({ agents }: Board, command: readonly [string, ...string[]] | null | undefined): void {
    const announced = this.#announced;
    this.#announced = new Set(agents.flatMap(needsOf));
    const calling = announced ? agents.filter((agent) => needsOf(agent).some((need) => !announced.has(need))) : [];
    if (command) for (const agent of calling.slice(0, MAX_AT_ONCE)) this.#run(command, agent);
    else if (calling.length > 0) (process.stdout.isTTY ? process.stdout : process.stderr).write("\u0007");
  }

  /** No shell comes between, so an agent's name stays text. */
  #run([program, ...args]: readonly [string, ...string[]], agent: AgentView): void {
    const message = printable(`${agent.name}: ${needOf(agent)}`).replace(/^-+/, "");
    const end = (reason?: string): void => {
      this.problem = reason === undefined ? undefined : `The \`notify\` command of config.yml failed: ${reason}.`;
      this.#onEnd();
    };
    const env = {
      ...process.env,
      ESCOUADE_MESSAGE: message,
      ESCOUADE_SESSION: printable(agent.id),
      ESCOUADE_PROJECT: printable(agent.project ?? ""),
    };
    try {
      const filled = args.map((arg) => (arg === "{message}" ? message : arg));
      spawnProgram(program, filled, {
        env,
        stdio: "ignore",
        signal: AbortSignal.timeout(TIMEOUT_MS),
        windowsHide: true,
      })
        .on("error", (error) => end(reasonOf(error)))
        .on("exit", (status) => end(status === 0 ? undefined : `it ended with status ${status}`))
        .unref();
    } catch (error) {
      end(reasonOf(error));
    }
  }
}
