import { dotted, groupBy } from "@escouade/engine/core";
import type { Evidence, StepExplanation } from "@escouade/engine/runtime";
import type { Screen } from "../../../shell/terminal/screen.ts";
import { joined, type Section } from "../../../shell/views/setting.ts";
import { doubtText, hanging, maxText, takenText, witnessText } from "./lines.ts";

const TOPICS: Readonly<Record<Evidence["about"], (evidence: Evidence) => string>> = {
  step: ({ step }) => `What makes ${step} a step`,
  way: ({ step, to }) => `The way from ${step} to ${to}`,
  max: ({ step, to }) => `The maximum from ${step} to ${to}`,
  subagent: ({ to }) => `The sub-agent ${to}`,
  file: ({ to }) => `The file ${to}`,
  exit: () => "The exit condition",
  ignored: ({ step, to }) => `Not taken for a way from ${step} to ${to}`,
};

function verdictOf({ kind, name, to, workflow, transitions }: StepExplanation): string {
  if (!workflow || kind === "set aside") return `${name} is in no workflow.`;
  if (to === null) return `${name} is a ${kind} of the workflow ${workflow.name}.`;
  const [way] = transitions;
  const verb = way ? (way.back ? "returns" : "leads") : "has no way";
  return `${name} ${verb} to ${to} in the workflow ${workflow.name}.`;
}

function evidenceView(evidence: readonly Evidence[], screen: Screen): Section[] {
  const order = Object.keys(TOPICS);
  const sorted = evidence.toSorted((a, b) => order.indexOf(a.about) - order.indexOf(b.about));
  return Array.from(
    groupBy(sorted, (one) => TOPICS[one.about](one)),
    ([topic, lines]) => [
      ...hanging(screen, "", topic, "bold"),
      ...lines.flatMap(({ path, line, text, why }) => [
        ...hanging(screen, "  ", `${path}:${line}`, "cyan"),
        ...(text === "" ? [] : hanging(screen, "    > ", text, undefined, "    > ")),
        ...hanging(screen, "    rule: ", why),
      ]),
    ],
  );
}

export function explanationView(explanations: readonly StepExplanation[], screen: Screen): string[] {
  return joined(
    explanations.flatMap((explanation) => {
      const { name, to, path, transitions, notes, evidence } = explanation;
      const isUnmentioned = to !== null && transitions.length + evidence.length + notes.length === 0;
      const ways = transitions.map((way) =>
        dotted(
          `${way.from} → ${way.to}`,
          way.back && "a return",
          way.condition && `when: ${way.condition}`,
          maxText(way) ?? (way.back && "no maximum"),
          takenText(way),
          witnessText(way),
          doubtText(way),
        ),
      );
      return [
        [
          ...hanging(screen, "", verdictOf(explanation), "bold"),
          ...(path === "" ? [] : hanging(screen, "  ", path, "dim")),
          ...ways.flatMap((way) => hanging(screen, "  ", way)),
        ],
        notes.flatMap((note) => hanging(screen, "", note, "yellow")),
        isUnmentioned ? hanging(screen, "", `No line of ${name} was found to mention ${to}.`) : [],
        ...evidenceView(evidence, screen),
      ];
    }),
  );
}
