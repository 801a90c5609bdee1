import type { IncomingMessage } from "node:http";
import { PageAction } from "@escouade/engine/documents";
import { Result, Schema } from "effect";
import { nameOf } from "../../features/workflows/correction-arguments.ts";
import { Refusal } from "./refusal.ts";

const MAX_BYTES = 16_384;

const decode = Schema.decodeUnknownResult(Schema.fromJsonString(PageAction));

async function bodyOf(request: IncomingMessage): Promise<string> {
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers["content-type"] ?? ""))
    throw new Refusal(415, "An act is sent as application/json.");
  const tooLong = new Refusal(413, `An act takes ${MAX_BYTES} bytes at most.`);
  if (Number(request.headers["content-length"]) > MAX_BYTES) throw tooLong;
  let body = Buffer.alloc(0);
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    body = Buffer.concat([body, chunk as Buffer]);
    if (body.length > MAX_BYTES) throw tooLong;
  }
  return body.toString();
}

export async function actIn(request: IncomingMessage): Promise<PageAction> {
  const act = Result.getOrThrowWith(
    decode(await bodyOf(request)),
    ({ message }) => new Refusal(400, `That is not an act. ${message.replace(/\s+/g, " ").slice(0, 300)}`),
  );
  return "name" in act ? { ...act, name: nameOf(act.name) } : act;
}
