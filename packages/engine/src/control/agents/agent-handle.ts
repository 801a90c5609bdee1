// What a supervisor gives to the code that attends to one agent.
import { Effect } from "effect";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import type { Agent } from "../../domain/agent/delegation.ts";
import type { AgentEvent } from "../../domain/agent/events.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { AgentSettings } from "../../store/config/agent-settings.ts";
import type { Program } from "../../store/harness-setup/launcher.ts";
import { AgentLog } from "./agent-log.ts";
import type { DelegationStream } from "./delegations.ts";
import { type AgentFiles, filesOf } from "./folders.ts";
import type { Meter } from "./meter.ts";
import { Reply } from "./reply.ts";

type Own<Event> = Event extends unknown ? Omit<Event, "at" | "agent"> : never;

interface RunnerServices {
  readonly dataFolder: string;
  /** The host, with the environment of whoever spawned the agent. */
  readonly host: Host;
  readonly program: Program;
  readonly settings: AgentSettings;
  readonly meter: Meter;
}

export class AgentHandle {
  readonly services: RunnerServices;
  readonly stream: DelegationStream;
  readonly id: string;
  readonly files: AgentFiles;
  readonly log: AgentLog;
  readonly reply: Reply;

  constructor(services: RunnerServices, stream: DelegationStream, id: string) {
    this.services = services;
    this.stream = stream;
    this.id = id;
    this.files = filesOf(services.dataFolder, id);
    for (const folder of [this.files.folder, this.files.scratch]) makePrivateFolder(folder);
    this.log = new AgentLog(this.files.log);
    this.reply = new Reply(this.files.reply);
  }

  get agent(): Agent {
    return this.stream.state.agent(this.id) as Agent;
  }

  /** Returns false if the agent's machine does not take it, as after a cancel. */
  record(event: Own<AgentEvent>) {
    return Effect.map(
      this.stream.record(() => [{ ...event, agent: this.id }]),
      ({ length }) => length > 0,
    );
  }

  note(kind: "refusal" | "violation" | "warning", text: string, changed?: string) {
    this.log.note(kind, text);
    const isKnown = this.agent.state.context.notes.some((note) => note.text === text);
    return isKnown
      ? Effect.void
      : Effect.asVoid(this.record({ type: "agent-noted", kind, text, ...(changed && { changed }) }));
  }

  /** The supervisor keeps the stream level with the journal, so this only looks at memory. */
  readonly until = (holds: (agent: Agent) => boolean): Effect.Effect<void> =>
    Effect.callback((resume) => {
      const check = (): void => {
        if (!holds(this.agent)) return;
        stop();
        resume(Effect.void);
      };
      const stop = this.stream.listen(check);
      check();
      return Effect.sync(stop);
    });
}
