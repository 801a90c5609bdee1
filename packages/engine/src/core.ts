// The engine without I/O: what can also run in a browser.

export { handoffTask } from "./agent/briefing.ts";
export type { Tokens } from "./events/observation.ts";
export type * from "./everyone/document.ts";
export { printable } from "./excerpt/printable.ts";
export { maskSecrets } from "./excerpt/secrets.ts";
export { maskTexts } from "./excerpt/texts.ts";
export type * from "./inquiry/answers.ts";
export * from "./inquiry/document.ts";
export type { TimeOfDay } from "./inquiry/instant.ts";
export { groupBy } from "./merge/order.ts";
export { tokenCount } from "./money/tokens.ts";
export type * from "./page/document.ts";
export * from "./postmortem/amounts.ts";
export { censusOf } from "./postmortem/census.ts";
export * from "./postmortem/document.ts";
export { type Finding, isSaving } from "./postmortem/finding.ts";
export type * from "./postmortem/plan-document.ts";
export { plural, withCommas } from "./postmortem/plural.ts";
export { costliestFirst } from "./postmortem/spend.ts";
export type * from "./postmortem/squad-document.ts";
export * from "./postmortem/work-words.ts";
export * from "./status/document.ts";
export { isActive } from "./status/standing.ts";
export type { Visit } from "./status/whereabouts.ts";
export { ALWAYS, type Window } from "./stay/window.ts";
export * from "./work/document.ts";
export type { Workflow } from "./workflow/schema.ts";
