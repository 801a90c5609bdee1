// How a call went, from the text that the model was given.
import {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asText,
  excerpt,
  type Json,
  type JsonObject,
  parseObject,
} from "@escouade/engine/adapter";

export interface Result {
  readonly outcome: "ok" | "failed" | "denied";
  readonly error?: string | undefined;
}

export const OK: Result = { outcome: "ok" };

const HEAD_LENGTH = 1000;
const EXIT_CODE = /^(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:Process exited with code|Exit code:) (-?\d+)/;
/** A command's own wall time. That of an aborted call or of a script includes the wait for approval. */
const WALL_TIME =
  /^(?:Chunk ID: .*\n)?Wall time: ([\d.]+) seconds\nProcess |^Exit code: -?\d+\nWall time: ([\d.]+) seconds/;
const RUNNING = /^(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?Process running with session ID (\d{1,12})\n/;
const REFUSED = /^.{0,120}rejected by user/;
const FAILED =
  /^(?:Script failed|apply_patch verification failed|patch rejected|failed |\w+ failed|unsupported call|.{0,40}blocked by \w* ?hook|(?:Wall time: .*\n)?aborted)/;

export function outputText(output: Json | undefined): string {
  if (typeof output === "string") return output;
  if (!Array.isArray(output)) return asText(asObject(output)?.content) ?? "";
  return asObjects(output)
    .map((part) => asText(part.text) ?? "")
    .join("");
}

/** The oldest versions give a command's output as JSON. */
const unwrapped = (text: string): JsonObject | undefined =>
  text.startsWith('{"output":') ? parseObject(text) : undefined;

export const printedIn = (text: string): string => asText(unwrapped(text)?.output) ?? text;

/** The id under which a command goes on running. */
export const processIn = (text: string): string | undefined => RUNNING.exec(text)?.[1];

export function ranMsIn(text: string): number {
  const found = WALL_TIME.exec(text);
  const seconds = found ? Number(found[1] ?? found[2]) : asObject(unwrapped(text)?.metadata)?.duration_seconds;
  return 1000 * (asAmount(seconds) ?? 0);
}

export function resultOf(text: string): Result {
  const wrapped = unwrapped(text);
  const head = (asText(wrapped?.output) ?? text).slice(0, HEAD_LENGTH);
  const code = wrapped ? (asCount(asObject(wrapped.metadata)?.exit_code) ?? -1) : EXIT_CODE.exec(head)?.[1];
  if (code !== undefined && Number(code) === 0) return OK;
  if (REFUSED.test(head)) return { outcome: "denied" };
  if (code === undefined && !FAILED.test(head)) return OK;
  return { outcome: "failed", error: excerpt(head.split("Output:\n")[1]) ?? excerpt(head) };
}
