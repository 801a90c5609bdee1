import { dotted, printable } from "@escouade/engine/core";
import { type CountedWorkflow, sideSteps } from "@escouade/engine/runtime";
import { fit } from "../../../shell/terminal/text.ts";
import { doubtText, maxText, takenText, witnessText } from "./lines.ts";

const MAX_CONDITION = 60;
/** What is escaped: all but letters, digits, spaces and a word's punctuation, and the space in "direction TB". */
const SYNTAX = /[^\p{L}\p{M}\p{N} ·…,./-]|(?<!\p{L})[.-]|(?<=direction) /gu;

const entityOf = (sign: string): string => `#${sign.codePointAt(0)};`;
const label = (text: string): string => `"${printable(text).trim().replace(SYNTAX, entityOf) || entityOf(" ")}"`;

/** Names are only ever labels: the ids are our own. */
function chartOf(workflow: CountedWorkflow, prefix: string): string[] {
  const ids = new Map(workflow.steps.map(({ name }, index) => [name, `${prefix}s${index + 1}`]));
  const side = sideSteps(workflow);
  const nodes = Array.from(ids, ([name, id]) => (side.has(name) ? `${id}([${label(name)}])` : `${id}[${label(name)}]`));
  const edges = workflow.transitions
    .filter(({ from, to }) => ids.has(from) && ids.has(to))
    .map((way) => {
      const text = dotted(
        fit(way.condition ?? "", MAX_CONDITION),
        maxText(way),
        way.taken > 0 && takenText(way),
        witnessText(way),
        doubtText(way),
      );
      return `${ids.get(way.from)} ${way.back ? "-.->" : "-->"}${text === "" ? "" : `|${label(text)}|`} ${ids.get(way.to)}`;
    });
  return [`subgraph ${prefix}[${label(workflow.name)}]`, ...[...nodes, ...edges].map((line) => `  ${line}`), "end"];
}

export function mermaidView(workflows: readonly CountedWorkflow[]): string[] {
  const charts = workflows.flatMap((workflow, index) => chartOf(workflow, `w${index + 1}`));
  return ["flowchart TD", ...(charts.length > 0 ? charts : ['none["No workflow found"]']).map((line) => `  ${line}`)];
}
