import { Result, Schema, SchemaIssue } from "effect";
import { Observation } from "./observation.ts";

const decoders = new Map<unknown, (value: unknown) => Result.Result<unknown, Schema.SchemaError>>(
  Observation.members.map((member) => [
    member.fields.type.literal,
    Schema.decodeUnknownResult(member, { onExcessProperty: "error" }),
  ]),
);

/** What is wrong with something that an adapter reported, if anything. */
export function flawOf(session: unknown, observation: unknown): string | undefined {
  if (typeof session !== "string" || session === "") return "an observation has no session id";
  const { type, line } = Object(observation) as { type?: unknown; line?: unknown };
  const decoded = decoders.get(type)?.(observation);
  if (!decoded) return `line ${String(line)}: ${JSON.stringify(type)} is not a type of observation`;
  if (Result.isSuccess(decoded)) return undefined;
  const [issue] = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue).issues;
  // The message could quote the value, and so a conversation.
  return `line ${String(line)}: ${String(type)}.${issue?.path?.join(".")}: ${issue?.message.replace(/, got .*/s, "")}`;
}
