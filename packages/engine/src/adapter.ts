// The adapter kit: all that a harness's package may import from the engine.

export { hookCallsOf, layOut } from "./admin/conformance/sample.ts";
export { type CheckResult, checkAdapter } from "./admin/conformance/suite.ts";
export { isMissing, reasonOf } from "./base/errors.ts";
export { readText } from "./base/files/read-text.ts";
export { remoteKey } from "./base/git/remote.ts";
export type { Json, JsonObject } from "./base/json.ts";
export {
  asAmount,
  asCount,
  asObject,
  asObjects,
  asText,
  asTime,
  jsonText,
  metaOf,
  parseObject,
} from "./base/json.ts";
export { excerpt, fingerprint } from "./base/text/excerpt.ts";
export type { Action } from "./harness/kit/action.ts";
export { actionOfCall } from "./harness/kit/call-action.ts";
export type {
  Abilities,
  Ability,
  Adapter,
  Channel,
  DefinitionFolder,
  History,
  HookAdapter,
  Loss,
  Piece,
  Problem,
  Reporter,
  Source,
} from "./harness/kit/contract.ts";
export { type Database, followDatabase } from "./harness/kit/database.ts";
export { databaseSource, headOf } from "./harness/kit/database-file.ts";
export type { Child, Dialect, Meaning, NamedCommand, ToolCall } from "./harness/kit/dialect.ts";
export { editorUserFolders, pathOfEditorUri, workspaceFolders } from "./harness/kit/editor-folders.ts";
export { fileSource, findFiles } from "./harness/kit/files.ts";
export type { Braking, Gate } from "./harness/kit/gate.ts";
export type { HookCall, Host, Overhear, Said } from "./harness/kit/host.ts";
export { followJsonl, type JsonlFormat, readJsonl } from "./harness/kit/jsonl.ts";
export { callTimed, isLongCall } from "./harness/kit/long-call.ts";
export { definedNames } from "./harness/kit/names.ts";
export { type Operation, operationsDone, operationsOfCall } from "./harness/kit/operations.ts";
export { declaredPhase } from "./harness/kit/phase.ts";
export { modeFacts } from "./harness/kit/plan-mode.ts";
export { planTitle } from "./harness/kit/plan-title.ts";
export { programOf, shellFacts } from "./harness/kit/programs.ts";
export { type PromptFacts, promptFacts } from "./harness/kit/prompt.ts";
export { asksQuestion } from "./harness/kit/question.ts";
export { Report } from "./harness/kit/report.ts";
export type { Leaving, Reporting } from "./harness/kit/reporting.ts";
export { resetTimeIn } from "./harness/kit/reset-time.ts";
export type * from "./harness/kit/running.ts";
export type * from "./harness/kit/setup.ts";
export { type Expansion, expansionMatcher } from "./harness/kit/templates.ts";
export { isBilled, TokenCounts, type Usage } from "./harness/kit/token-counts.ts";
export { type Caller, isWakeUp, type Listening, type Opening, type Waking } from "./harness/kit/waking.ts";
export {
  absolutePath,
  mayDeclarePhase,
  type Write,
  writeOfDiff,
  writeOfText,
  writesOfPatch,
} from "./harness/kit/writes.ts";
export type { Observation, Observed, Tokens } from "./harness/observation.ts";
export { findProgram } from "./store/installation/programs.ts";
