// The adapter kit: all that a harness's package may import from the engine.
export type { Action } from "./adapter/action.ts";
export { actionOfCall } from "./adapter/call-action.ts";
export type {
  Abilities,
  Ability,
  Adapter,
  Channel,
  DefinitionFolder,
  History,
  HookAdapter,
  HookCall,
  Host,
  Loss,
  Piece,
  Problem,
  Reporter,
  Source,
} from "./adapter/contract.ts";
export type { Child, Dialect, Meaning, NamedCommand, ToolCall } from "./adapter/dialect.ts";
export { fileSource, findFiles, isMissing, reasonOf } from "./adapter/files.ts";
export type { Braking, Gate } from "./adapter/gate.ts";
export type { Json, JsonObject } from "./adapter/json.ts";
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
} from "./adapter/json.ts";
export { followJsonl, type JsonlFormat, readJsonl } from "./adapter/jsonl.ts";
export { callTimed, isLongCall } from "./adapter/long-call.ts";
export { definedNames } from "./adapter/names.ts";
export { type Operation, operationsDone, operationsOfCall } from "./adapter/operations.ts";
export { modeFacts } from "./adapter/plan-mode.ts";
export { planTitle } from "./adapter/plan-title.ts";
export { programOf, shellFacts } from "./adapter/programs.ts";
export { type PromptFacts, promptFacts } from "./adapter/prompt.ts";
export { asksQuestion } from "./adapter/question.ts";
export { Report } from "./adapter/report.ts";
export type { Leaving, Reporting } from "./adapter/reporting.ts";
export { resetTimeIn } from "./adapter/reset-time.ts";
export type * from "./adapter/running.ts";
export type * from "./adapter/setup.ts";
export { type Expansion, expansionMatcher } from "./adapter/templates.ts";
export { readText } from "./adapter/text.ts";
export { isBilled, TokenCounts, type Usage } from "./adapter/token-counts.ts";
export { type Caller, isWakeUp, type Listening, type Opening, type Waking } from "./adapter/waking.ts";
export {
  absolutePath,
  mayDeclarePhase,
  type Write,
  writeOfDiff,
  writeOfText,
  writesOfPatch,
} from "./adapter/writes.ts";
export { hookCallsOf, layOut } from "./conformance/sample.ts";
export { type CheckResult, checkAdapter } from "./conformance/suite.ts";
export type { Observation, Observed, Tokens } from "./events/observation.ts";
export { excerpt, fingerprint } from "./excerpt/excerpt.ts";
export { declaredPhase } from "./workflow/phase.ts";
