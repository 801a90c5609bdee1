// What an agent asks of Escouade over ACP.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type ClientApp, RequestError } from "@agentclientprotocol/sdk";
import { isMissing, reasonOf } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { asObject, asObjects, type JsonObject } from "../../base/json.ts";
import type { Action } from "../../harness/kit/action.ts";

const MAX_READ_BYTES = 16 * 2 ** 20;
const REFUSED = -32001;
const NOT_FOUND = RequestError.resourceNotFound().code;
const ONLY_ALWAYS = "A call that it may make was cancelled, since its harness offered no way to allow it just once.";

export type Permission =
  { readonly kind: "granted" | "cancelled" } | { readonly kind: "refused"; readonly reason: string };

export interface Permissions {
  readonly checkout: string;
  /** The answer may wait for a person. */
  permit(action: Action): Promise<Permission>;
  warn(text: string): Promise<void>;
}

/** Harnesses add fields and leave some out, and a request that fails a schema would leave the agent hanging. */
const leniently = (params: unknown): JsonObject => asObject(params) ?? {};

function onFile<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    // By this code an agent tells a file that it is about to create from one that it cannot read.
    throw new RequestError(isMissing(error) ? NOT_FOUND : REFUSED, `${path}: ${reasonOf(error)}`);
  }
}

export function serveRequests(
  app: ClientApp,
  { checkout, permit, warn }: Permissions,
  actionOf: (call: JsonObject) => Action,
): ClientApp {
  return app
    .onRequest("session/request_permission", leniently, async ({ params }) => {
      const { kind } = await permit(actionOf(asObject(params.toolCall) ?? {}));
      // The option "always" is never chosen: it would change the user's own settings, and end the asking.
      const wanted = kind === "granted" ? "allow_once" : "reject_once";
      const optionId = asObjects(params.options).find((option) => option.kind === wanted)?.optionId;
      if (kind === "granted" && optionId === undefined) await warn(ONLY_ALWAYS);
      const isChosen = kind !== "cancelled" && optionId !== undefined;
      return { outcome: isChosen ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
    })
    .onRequest("fs/write_text_file", async ({ params }) => {
      const path = resolve(checkout, params.path);
      const permission = await permit({ kind: "write", paths: [path] });
      if (permission.kind !== "granted")
        throw new RequestError(REFUSED, "reason" in permission ? permission.reason : "The turn was cancelled.");
      onFile(path, () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, params.content);
      });
      return {};
    })
    .onRequest("fs/read_text_file", ({ params: { path, line, limit } }) => {
      const lines = onFile(path, () => readText(resolve(checkout, path), MAX_READ_BYTES)).split("\n");
      const from = Math.max(0, (line ?? 1) - 1);
      return { content: lines.slice(from, limit ? from + limit : undefined).join("\n") };
    });
}
