// Who is asking, and which delegations are theirs.
import { Effect } from "effect";
import type { JsonObject } from "../../base/json.ts";
import { spawnedAgentAbove } from "../../base/process/ancestors.ts";
import type { Delegation } from "../../domain/agent/delegation.ts";
import type { Parent } from "../../domain/agent/events.ts";
import type { Host } from "../../harness/kit/host.ts";
import { Installation } from "../../store/installation.ts";
import { callerOf } from "../wake-ups/caller.ts";
import { refuse } from "./delegation-error.ts";

export interface Caller {
  /** Null for a person. */
  readonly parent: Parent | null;
  /** The caller's own agent id, if Escouade started it. */
  readonly spawned: string | undefined;
  readonly folder: string;
}

/** An MCP client is never a person. Where it names no session, `connection` stands for one. */
export interface Client {
  readonly connection: string;
  readonly name: string | undefined;
  readonly meta: JsonObject | undefined;
}

/** Some harnesses give their MCP servers and their shells an environment of their own. */
export const spawnedAgentOf = ({ env }: Host): string | undefined => env.ESCOUADE_AGENT_ID || spawnedAgentAbove();

export const callerIn = Effect.fnUntraced(function* (folder: string, client?: Client) {
  const { adapters, host, dataFolder } = yield* Installation;
  const session = callerOf(
    adapters,
    { env: host.env, meta: client?.meta, client: client && (client.name ?? "") },
    dataFolder,
  );
  const caller: Caller = {
    parent: session ?? (client ? { harness: null, session: client.connection } : null),
    spawned: spawnedAgentOf(host),
    folder,
  };
  return caller;
});

/** A person owns every delegation, and a parent only those that it spawned. */
export function isOwn({ parent, spawned }: Caller, { opening }: Delegation): boolean {
  if (spawned !== undefined) return false;
  return parent === null || (opening.parent?.harness === parent.harness && opening.parent.session === parent.session);
}

export const mayDelegate = ({ spawned }: Caller) =>
  spawned === undefined
    ? Effect.void
    : Effect.fail(
        refuse("An agent that Escouade runs cannot spawn. Do the work yourself, or say in your result what is left."),
      );
