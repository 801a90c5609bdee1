// Finds the JSON in a model's reply. A reply is data: no error here repeats its words.
import { Effect, Result, Schema, SchemaIssue } from "effect";
import { type JsonObject, parseObject } from "../../base/json.ts";
import { RefineError } from "./task.ts";

export const MAX_ANSWER_BYTES = 2 ** 20;
const MAX_DEPTH = 12;

export const badAnswer = (flaw: string): RefineError =>
  new RefineError({ message: `The answer ${flaw}. Nothing was changed.` });

/** The outermost objects in a text, in one pass. A brace in a sentence opens none, since no key follows it. */
function objectsIn(text: string): string[] | RefineError {
  const opening = /\{\s*["}]/g;
  const objects: string[] = [];
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    let at = found.index;
    let depth = 0;
    let isQuoted = false;
    do {
      const character = text[at++];
      if (character === undefined) return badAnswer("ends in the middle of its JSON. Save the model's whole reply");
      if (isQuoted && character === "\\") at++;
      else if (character === '"') isQuoted = !isQuoted;
      else if (!isQuoted && "{[".includes(character)) depth++;
      else if (!isQuoted && "}]".includes(character)) depth--;
      if (depth > MAX_DEPTH) return badAnswer(`is nested more than ${MAX_DEPTH} deep`);
    } while (depth > 0);
    objects.push(text.slice(found.index, at));
    opening.lastIndex = at;
  }
  return objects;
}

/** A code fence or a sentence around the JSON is passed over. */
export function answerIn(reply: string): Effect.Effect<JsonObject, RefineError> {
  if (Buffer.byteLength(reply) > MAX_ANSWER_BYTES)
    return Effect.fail(badAnswer(`is larger than the limit of ${MAX_ANSWER_BYTES / 2 ** 20} MiB`));
  const objects = objectsIn(reply);
  if (!Array.isArray(objects)) return Effect.fail(objects);
  const [only, other] = new Set(objects);
  if (only === undefined)
    return Effect.fail(badAnswer("holds no JSON object. Ask the model again, or save its whole reply"));
  if (other !== undefined) return Effect.fail(badAnswer("holds several JSON objects. Keep only the one that you want"));
  const answer = parseObject(only);
  return answer ? Effect.succeed(answer) : Effect.fail(badAnswer("is not valid JSON. Ask the model again"));
}

/** A key is the answer's own text, so it is named only if it is one short word. */
function placeOf(path: readonly unknown[]): string {
  const parts = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${/^\w{1,20}$/.test(String(key)) ? String(key) : "…"}`,
  );
  return parts.join("").replace(/^\./, "");
}

/** A field that the task did not ask for refuses the whole answer, since that is where instructions would go. */
export function decodeAnswer<Answer>(
  schema: Schema.Decoder<Answer>,
  answer: JsonObject,
): Effect.Effect<Answer, RefineError> {
  const decoded = Schema.decodeUnknownResult(schema, { onExcessProperty: "error" })(answer);
  if (Result.isSuccess(decoded)) return Effect.succeed(decoded.success);
  const [issue] = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue).issues;
  const place = placeOf(issue?.path ?? []);
  return Effect.fail(
    badAnswer(
      `is not in the form that the task asks for: ${place === "" ? "a field" : `\`${place}\``} is missing, unknown or of the wrong kind`,
    ),
  );
}
