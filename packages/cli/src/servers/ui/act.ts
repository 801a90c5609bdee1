// Reads what the page asks to be done.
import type { IncomingMessage } from "node:http";
import type { Act } from "@escouade/engine/core";
import { Result, Schema } from "effect";
import { nameOf } from "../../features/workflows/corrections.ts";
import { Refusal } from "./refusal.ts";

const MAX_BYTES = 16_384;
const MAX_MAXIMUM = 999_999;

const Text = Schema.NonEmptyString;
const answer = { gate: Text, granted: Schema.Boolean };
const correction = { type: Schema.Literal("correct workflow"), project: Text, workflow: Text };
const max = Schema.NullOr(Schema.Natural.check(Schema.isLessThanOrEqualTo(MAX_MAXIMUM)));

const decode = Schema.decodeUnknownResult(
  Schema.fromJsonString(
    Schema.Union([
      Schema.Struct({ type: Schema.Literal("answer gate"), agent: Text, ...answer }),
      Schema.Struct({ type: Schema.Literal("answer squad's gate"), squad: Text, ...answer }),
      Schema.Struct({ type: Schema.Literal("cancel agent"), agent: Text }),
      Schema.Struct({ ...correction, edit: Schema.Literal("rename"), step: Text, name: Schema.String }),
      Schema.Struct({ ...correction, edit: Schema.Literal("remove"), step: Text }),
      Schema.Struct({ ...correction, edit: Schema.Literal("link"), from: Text, to: Text }),
      Schema.Struct({ ...correction, edit: Schema.Literal("max"), from: Text, to: Text, max }),
    ]),
  ),
);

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

export async function actIn(request: IncomingMessage): Promise<Act> {
  const act = Result.getOrThrowWith(
    decode(await bodyOf(request)),
    ({ message }) => new Refusal(400, `That is not an act. ${message.replace(/\s+/g, " ").slice(0, 300)}`),
  );
  return "name" in act ? { ...act, name: nameOf(act.name) } : act;
}
