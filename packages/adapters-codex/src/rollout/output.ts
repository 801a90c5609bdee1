// How a call went, from the text that the model was given.
import { asCount, asObject, asObjects, asText, excerpt, type Json, parseObject } from "@escouade/engine/adapter";

export interface Result {
  readonly outcome: "ok" | "failed" | "denied";
  readonly error?: string | undefined;
}

export const OK: Result = { outcome: "ok" };

const HEAD_LENGTH = 1000;
const EXIT_CODE = /^(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:Process exited with code|Exit code:) (-?\d+)/;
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

export function resultOf(text: string): Result {
  const wrapped = text.startsWith('{"output":') ? parseObject(text) : undefined;
  const head = (asText(wrapped?.output) ?? text).slice(0, HEAD_LENGTH);
  const code = wrapped ? (asCount(asObject(wrapped.metadata)?.exit_code) ?? -1) : EXIT_CODE.exec(head)?.[1];
  if (code !== undefined && Number(code) === 0) return OK;
  if (REFUSED.test(head)) return { outcome: "denied" };
  if (code === undefined && !FAILED.test(head)) return OK;
  return { outcome: "failed", error: excerpt(head.split("Output:\n")[1]) ?? excerpt(head) };
}
