// Parses and checks a workflow file. A mistake is thrown, in words that follow "Could not read PATH:".

import { Result, Schema } from "effect";
import { firstIssueOf, YamlFile } from "../../base/files/yaml-file.ts";
import { type Extras, Fixes, type Workflow } from "../../domain/workflow/schema.ts";
import { plainText } from "../../harness/kit/plain-text.ts";
import { ExtrasFile, VERSION, WorkflowFile } from "./format.ts";
import { fromSaved } from "./saved-form.ts";

const MAX_STEPS = 500;

export function parseFile(text: string): { file: YamlFile; value: Readonly<Record<string, unknown>> } {
  const conflict = text.split("\n").findIndex((line) => /^(?:<{7}|>{7})(?: |$)/.test(line));
  if (conflict >= 0) throw new Error(`it has merge-conflict markers (line ${conflict + 1}). Finish the merge`);
  const file = new YamlFile(plainText(text));
  const { syntaxError } = file;
  if (syntaxError) throw new Error(`its syntax is broken (line ${syntaxError.line}): ${syntaxError.message}`);
  const value: unknown = file.document.toJS();
  if (typeof value !== "object" || value === null || !("version" in value))
    throw new Error(`it has no version. A workflow file starts with \`version: ${VERSION}\``);
  if (typeof value.version === "number" && value.version > VERSION)
    throw new Error(`it is of version ${value.version}, newer than this Escouade reads. Update Escouade`);
  return { file, value };
}

/** `result` came from decoding the part of the file at the keys `under`. */
function orThrow<Value>(result: Result.Result<Value, Schema.SchemaError>, file: YamlFile, ...under: string[]): Value {
  if (Result.isSuccess(result)) return result.success;
  const issue = firstIssueOf(result.failure);
  const path = [...under, ...issue.path];
  throw new Error(`${path.join(".")} (line ${file.lineOf(path)}): ${issue.message}`);
}

function checkNames(where: string, steps: readonly { readonly name: string }[]): void {
  if (steps.length > MAX_STEPS) throw new Error(`${where} has more than the limit of ${MAX_STEPS} steps`);
  const repeated = steps.find(({ name }, index) => steps.findIndex((step) => step.name === name) < index);
  if (repeated) throw new Error(`${where} names "${repeated.name}" twice. Keep one`);
}

export function parseWorkflowFile(text: string): { readonly workflow: Workflow; readonly fixes: Fixes } {
  const { file, value } = parseFile(text);
  const { workflow } = orThrow(Schema.decodeUnknownResult(WorkflowFile)(value), file);
  if (workflow.id.trim() === "") throw new Error("workflow.id is empty");
  const strictly = Schema.decodeUnknownResult(Fixes, { onExcessProperty: "error" });
  const fixes = orThrow(strictly(value.fixes ?? {}), file, "fixes");
  checkNames("workflow.steps", workflow.steps);
  checkNames("fixes.steps", fixes.steps ?? []);
  return { workflow: fromSaved(workflow), fixes };
}

export function parseExtrasFile(text: string): Extras {
  const { file, value } = parseFile(text);
  const { version: _version, ...extras } = orThrow(Schema.decodeUnknownResult(ExtrasFile)(value), file);
  return extras;
}
