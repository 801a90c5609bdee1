// A second reading of a project's workflows.
import { isDeepStrictEqual } from "node:util";
import { Effect } from "effect";
import type { JsonObject } from "../../../base/json.ts";
import { correctAll } from "../../../domain/workflow/correct.ts";
import { isEmpty, NO_REFINEMENT, refine, workflowsOf } from "../../../domain/workflow/refinement.ts";
import type { Corrections, Refinement } from "../../../domain/workflow/schema.ts";
import { openSessionIndex } from "../../../history/sessions/session-index.ts";
import { readOwnWorkflows } from "../../../history/workflow-usage/survey.ts";
import { refinementIn } from "../../../project-files/workflows/refined.ts";
import { Journal } from "../../../store/journal/journal.ts";
import { badAnswer, decodeAnswer } from "../answer.ts";
import { type CheckedAnswer, RefineError, type Refiner } from "../task.ts";
import { Answer, AnswerChecker, type Grounds } from "./check.ts";
import { differenceOf } from "./difference.ts";
import { openLibrary } from "./library.ts";
import { promptFor } from "./prompt.ts";

const SHOWN_REFUSALS = 3;

const streamOf = (project: string): string => `workflows ${project}`;

/** Gives false if that was the project's refinement already. */
const record = Effect.fnUntraced(function* (project: string, refinement: Refinement) {
  let isNew = false;
  yield* (yield* Journal).decide(streamOf(project), (past) => {
    isNew = !isDeepStrictEqual(refinementIn(past), refinement);
    return isNew ? [{ type: "workflows-refined", project, refinement }] : [];
  });
  return isNew;
});

const check = Effect.fnUntraced(function* (
  project: string,
  grounds: Grounds,
  corrections: readonly Corrections[],
  json: JsonObject,
) {
  const checker = new AnswerChecker(grounds);
  const refinement = checker.refinementOf(yield* decodeAnswer(Answer, json));
  if (isEmpty(refinement)) {
    const reasons = checker.refused.slice(0, SHOWN_REFUSALS).map(({ what, why }) => `${what}: ${why}`);
    return yield* badAnswer(
      reasons.length === 0 ? "cites nothing" : `cites nothing that holds (${reasons.join("; ")})`,
    );
  }
  const refined = refine(grounds.found, refinement, corrections);
  const overruled = refined.passedOver.map(({ name }) => ({
    what: `The workflow ${name}`,
    why: "it would undo a correction of yours",
  }));
  const before = correctAll(grounds.found, corrections).followed;
  const checked: CheckedAnswer = {
    changes: differenceOf(before, correctAll(workflowsOf(refined), corrections).followed),
    refused: [...checker.refused, ...overruled],
    keep: Effect.asVoid(record(project, refinement)),
  };
  return checked;
});

export const workflowRefiner: Refiner = {
  subject: "workflows",
  task: Effect.fnUntraced(function* (folder: string) {
    const index = yield* openSessionIndex(folder);
    const { project, reading } = yield* readOwnWorkflows(index);
    const shelves = openLibrary(reading.discovery.definitions, index.privacy.apartFrom(project));
    if (shelves.length === 0) {
      const message = `${project} has fewer than two commands or skills, so there is nothing to read. \`escouade workflows\` shows where they are looked for.`;
      return yield* new RefineError({ message });
    }
    const events = yield* (yield* Journal).read(streamOf(project));
    const found = events.findLast((event) => event.type === "workflows-read")?.workflows ?? [];
    const corrections = events.findLast((event) => event.type === "workflows-corrected")?.corrections ?? [];
    const saved = reading.merged.flatMap(({ workflow, unrefined = workflow, isDiscovered, source }) =>
      source && !isDiscovered ? unrefined : [],
    );
    return {
      ...promptFor(shelves, found),
      check: (answer: JsonObject) => check(project, { shelves, found, saved }, corrections, answer),
    };
  }),
  drop: (folder) => Effect.flatMap(openSessionIndex(folder), ({ here }) => record(here, NO_REFINEMENT)),
};
