// Corrections to a workflow: the same as `escouade workflows rename`, `remove`, `link` and `max`.
import type { WorkflowPage } from "@escouade/engine/core";
import { useState } from "preact/hooks";
import { Question, useAction } from "./actions.tsx";
import { Panel } from "./layout.tsx";
import type { Parent } from "./text.tsx";

interface FormProps extends Parent {
  readonly name: string;
  readonly verb: string;
  readonly onSend: (field: (name: string) => string) => void;
}

const Form = ({ name, verb, onSend, children }: FormProps) => (
  <form
    aria-label={name}
    onSubmit={(event) => {
      event.preventDefault();
      const fields = new FormData(event.currentTarget);
      onSend((field) => String(fields.get(field) ?? ""));
    }}
  >
    <b>{name}</b>
    {children}
    <button type="submit">{verb}</button>
  </form>
);

const Choice = ({ label, name, among }: { label: string; name: string; among: readonly string[] }) => (
  <select name={name} aria-label={label}>
    {among.map((text, index) => (
      <option key={text} value={index}>
        {text}
      </option>
    ))}
  </select>
);

export function Corrections({ project, page: { workflow, ways } }: { project: string; page: WorkflowPage }) {
  const [perform] = useAction();
  const [removing, setRemoving] = useState<string | null>(null);
  const target = { type: "correct workflow", project, workflow: workflow.id } as const;
  const steps = workflow.steps.map(({ name }) => name);
  const stepAt = (index: string): string => steps[Number(index)] ?? "";
  const returns = ways.filter(({ back, declared }) => back && declared);
  return (
    <Panel title="Correct this workflow" aside="Past runs are counted again">
      <div class="corrections">
        <Form
          name="Rename a step"
          verb="Rename"
          onSend={(field) =>
            perform({ ...target, edit: "rename", step: stepAt(field("step")), name: field("name").trim() })
          }
        >
          <Choice label="Step" name="step" among={steps} />
          <input name="name" aria-label="New name" placeholder="New name" required />
        </Form>
        <Form
          name="Declare a way"
          verb="Declare"
          onSend={(field) => perform({ ...target, edit: "link", from: stepAt(field("from")), to: stepAt(field("to")) })}
        >
          <Choice label="From" name="from" among={steps} />
          <span aria-hidden="true">→</span>
          <Choice label="To" name="to" among={steps} />
        </Form>
        {returns.length > 0 && (
          <Form
            name="Limit a return"
            verb="Limit"
            onSend={(field) => {
              const way = returns[Number(field("way"))];
              const max = field("max") === "" ? null : Number(field("max"));
              if (way) void perform({ ...target, edit: "max", from: way.from, to: way.to, max });
            }}
          >
            <Choice label="Return" name="way" among={returns.map(({ from, to }) => `${from} → ${to}`)} />
            <input
              name="max"
              type="number"
              min={0}
              step={1}
              aria-label="Maximum, or nothing for none"
              placeholder="No maximum"
            />
          </Form>
        )}
        <Form name="Remove a step" verb="Remove…" onSend={(field) => setRemoving(stepAt(field("step")))}>
          <Choice label="Step" name="step" among={steps} />
        </Form>
      </div>
      {removing !== null && (
        <Question
          title={`Remove ${removing}?`}
          yes="Remove the step"
          no="Keep it"
          onAnswer={(isYes) => {
            setRemoving(null);
            if (isYes) void perform({ ...target, edit: "remove", step: removing });
          }}
        >
          Its command is not touched, and <code>escouade workflows add</code> brings the step back.
        </Question>
      )}
    </Panel>
  );
}
