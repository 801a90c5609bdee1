// The handshake with an agent, up to a session that is ready for its first prompt.
import {
  type ClientContext,
  type InitializeResponse,
  type LoadSessionResponse,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import { asObject, asText } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Launch } from "./launch.ts";
import { chooseModel } from "./model.ts";

export { usageLimitIn } from "./usage-limit.ts";

const AUTH_REQUIRED = RequestError.authRequired().code;
const MAX_OPENINGS = 4;

function serversOf({ server }: Launch) {
  const [command, ...args] = server?.command ?? [];
  const env = Object.entries(server?.env ?? {}).map(([name, value]) => ({ name, value }));
  return command === undefined ? [] : [{ name: "escouade", command, args, env }];
}

async function onceStarted<Result>(running: Adapter["running"], open: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await open();
    } catch (error) {
      const isStarting = error instanceof RequestError && running?.isStarting?.(asObject(error.data) ?? {});
      if (!isStarting || tries === MAX_OPENINGS) throw error;
    }
  }
}

async function handshake(agent: ClientContext, { label, running }: Adapter, launch: Launch, earlier: string | null) {
  const initialised = await agent.request<InitializeResponse | null>("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { fs: { readTextFile: true, writeTextFile: true } },
    clientInfo: { name: "escouade", version: "1" },
  });
  const { protocolVersion, agentCapabilities } = initialised ?? {};
  if (protocolVersion === undefined)
    throw new Error(`${label} named no version of ACP. Check that its command speaks ACP.`);
  if (protocolVersion !== PROTOCOL_VERSION)
    throw new Error(`${label} speaks version ${protocolVersion} of ACP, and Escouade version ${PROTOCOL_VERSION}.`);
  const isLoadable = agentCapabilities?.loadSession === true;
  if (earlier !== null && !isLoadable) throw new Error(`${label} cannot load its session again. Spawn a new agent.`);

  const where = { cwd: launch.cwd, mcpServers: serversOf(launch), ...(launch.meta && { _meta: launch.meta }) };
  // An agent that has nothing to tell of a loaded session may answer null.
  const opened: Partial<NewSessionResponse> | null = await onceStarted(running, () =>
    earlier === null
      ? agent.request<LoadSessionResponse | null>("session/new", where)
      : agent.request<LoadSessionResponse | null>("session/load", { ...where, sessionId: earlier }),
  );
  const sessionId = earlier ?? asText(opened?.sessionId);
  if (sessionId === undefined) throw new Error(`${label} gave its session no id.`);

  if (launch.model !== null) await chooseModel(agent, { sessionId, opened, label }, launch.model);
  // The mode is set last, since a change of model may change the mode.
  if (launch.mode !== undefined) await agent.request("session/set_mode", { sessionId, modeId: launch.mode });
  return { session: sessionId, isLoadable };
}

/** Opens a new session, or loads the earlier one. Throws an error that says the fix. */
export async function openSession(agent: ClientContext, adapter: Adapter, launch: Launch, earlier: string | null) {
  try {
    return await handshake(agent, adapter, launch, earlier);
  } catch (error) {
    throw error instanceof RequestError ? new Error(reasonForError(adapter, error), { cause: error }) : error;
  }
}

/** An agent's JSON-RPC error in words for a user. Its message is often only "Internal error". */
export function reasonForError({ label, running }: Adapter, error: Error): string {
  if (!(error instanceof RequestError)) return error.message;
  if (error.code === AUTH_REQUIRED) {
    const fix = running?.login?.fix ?? `Start \`${running?.command[0]}\` yourself, and log in.`;
    return `${label} is not logged in. ${fix}`;
  }
  const data = asObject(error.data);
  const detail = excerpt(asText(data?.details) ?? asText(data?.message) ?? asText(error.data));
  const message = excerpt(error.message) ?? "an error";
  return `${label} answered: ${detail && !message.includes(detail) ? `${message}: ${detail}` : message}`;
}
