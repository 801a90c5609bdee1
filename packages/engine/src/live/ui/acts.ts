// What a person can do from the page, through the same functions as the commands.

import { Effect } from "effect";
import { plural } from "../../base/text/plural.ts";
import type { Caller } from "../../control/agents/caller.ts";
import { openDelegation } from "../../control/agents/delegations.ts";
import { answerGate, cancel } from "../../control/agents/manage.ts";
import { findSquad } from "../../control/squad/squads.ts";
import { answer } from "../../control/squad/verbs.ts";
import { SQUAD } from "../../domain/squad/kind.ts";
import type { WorkflowEdit } from "../../domain/workflow/edits.ts";
import type { SessionIndex } from "../../history/sessions/session-index.ts";
import { correctWorkflow } from "../../history/workflow-usage/corrections.ts";
import type { PageAction } from "../../projections/ui/document.ts";
import { listDriven } from "../../store/journal/kinds.ts";
import { NotFound, projectCalled } from "./page-reader.ts";

const personIn = (folder: string): Caller => ({ parent: null, spawned: undefined, folder });

const verdict = (granted: boolean, action: string): string => `${granted ? "Approved" : "Denied"}: ${action}`;

/** The person as a caller, in the project of an agent that the page may show. */
const personOver = Effect.fnUntraced(function* (index: SessionIndex, agent: string) {
  const delegation = (yield* openDelegation(agent))?.state;
  if (delegation?.agent(agent) && index.sees(delegation.opening.checkout, delegation.opening.project))
    return personIn(delegation.opening.project);
  return yield* new NotFound({ message: "No agent that Escouade runs has that id." });
});

/** Returns what to tell the person. */
export const perform = Effect.fnUntraced(function* (index: SessionIndex, act: PageAction) {
  switch (act.type) {
    case "answer gate": {
      const { gate } = yield* answerGate(yield* personOver(index, act.agent), act.agent, act.gate, act.granted);
      return verdict(act.granted, gate.action);
    }
    case "cancel agent": {
      const { canceled } = yield* cancel(yield* personOver(index, act.agent), act.agent);
      return canceled === 0 ? "Nothing was left to cancel." : `${plural(canceled, "agent")} canceled.`;
    }
    case "answer squad's gate": {
      const { opening } = (yield* listDriven(SQUAD)).find((one) => one.opening.id === act.squad) ?? {};
      if (!opening || !index.sees(opening.checkout, opening.project))
        return yield* new NotFound({ message: "No squad that Escouade runs has that id." });
      const person = personIn(opening.project);
      const { what } = yield* answer(person, yield* findSquad(person, opening.id), act.gate, act.granted);
      return verdict(act.granted, what);
    }
    case "correct workflow": {
      const project = yield* projectCalled(index, act.project);
      if (project === null) return yield* new NotFound({ message: "These sessions have no project, and no workflow." });
      const { written, warnings } = yield* correctWorkflow(project, act.workflow, {
        ...act,
        kind: act.edit,
      } as WorkflowEdit);
      return [written.length > 0 ? "The workflow is corrected." : "Nothing had to change.", ...warnings].join(" ");
    }
  }
});
