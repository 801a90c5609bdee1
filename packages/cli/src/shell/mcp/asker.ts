import { randomUUID } from "node:crypto";
import { type Client, callerIn, Installation, onDisk, openQuestions } from "@escouade/engine/runtime";
import { Effect, Layer, ManagedRuntime, Semaphore } from "effect";
import { installation } from "../engine.ts";
import type { ToolContext } from "./tool.ts";

async function open(folder: string) {
  const runtime = ManagedRuntime.make(Layer.provideMerge(onDisk, Layer.succeed(Installation, await installation())));
  return { runtime, questions: await runtime.runPromise(openQuestions(folder)) };
}

/** The engine, for the agent in a folder. Every session starts a server, so nothing opens before the first call. */
export class Asker {
  readonly #folder: string;
  readonly #connection = randomUUID();
  readonly #turn = Semaphore.makeUnsafe(1);
  #opened: ReturnType<typeof open> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  callBy(client: Omit<Client, "connection">, signal: AbortSignal): ToolContext {
    const caller = callerIn(this.#folder, { ...client, connection: this.#connection });
    return {
      ask: async (question) => {
        const { runtime, questions } = await this.#engine();
        return runtime.runPromise(this.#turn.withPermit(Effect.flatMap(caller, (who) => question(questions, who))));
      },
      as: async (action) => {
        const { runtime } = await this.#engine();
        // A harness may have been added to config.yml since the server started.
        const program = Effect.provideService(Effect.flatMap(caller, action), Installation, await installation());
        // A wait that its client has given up on must not take the wake-up.
        return runtime.runPromise(program, { signal });
      },
      meanwhile: async (action) => {
        const { runtime } = await this.#engine();
        runtime.runFork(Effect.ignore(Effect.flatMap(caller, action)));
      },
    };
  }

  async close(): Promise<void> {
    await (await this.#opened?.catch(() => undefined))?.runtime.dispose();
  }

  #engine(): ReturnType<typeof open> {
    return (this.#opened ??= open(this.#folder).catch((error: unknown) => {
      // What was wrong may be mended before the next call.
      this.#opened = undefined;
      throw error;
    }));
  }
}
