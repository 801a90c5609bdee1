// A model's second reading of a project's pieces of work and their rework.
import { Effect } from "effect";
import type { JsonObject } from "../../../base/json.ts";
import { plural } from "../../../base/text/plural.ts";
import { isAlways, isInside, type Window } from "../../../domain/stay/window.ts";
import type { Correction } from "../../../domain/work/corrections.ts";
import { refinementsIn } from "../../../domain/work/refinements.ts";
import type { WorkTurn } from "../../../domain/work/turn.ts";
import { recordCorrections } from "../../../history/corrections/corrections.ts";
import { badAnswer, decodeAnswer } from "../answer.ts";
import { type CheckedAnswer, RefineError, type Refiner, type RefineTask } from "../task.ts";
import { findBatch, type LeftOut, MAX_TURNS, newestBatch } from "./batch.ts";
import { differenceOf } from "./difference.ts";
import { digestOf } from "./digest.ts";
import { labelsOf, WorkAnswer } from "./labels.ts";
import { openProjectWork, type ProjectWork } from "./project-work.ts";
import { workPrompt } from "./prompt.ts";
import { readWords } from "./words.ts";

const dropOf = (project: string, turns: readonly { readonly id: string }[]): Correction => ({
  type: "work-refinement-dropped",
  project,
  turns: turns.map(({ id }) => id),
});

const refinedAmong = (turns: readonly WorkTurn[], corrections: readonly Correction[]): WorkTurn[] =>
  refinementsIn(corrections, new Map(turns.map((turn) => [turn.id, turn]))).flatMap((one) => [...one.keys()]);

function leftOutLines({ turns, until }: LeftOut): string[] {
  const how = until === null ? "Name a session to read its turns." : `Add --until ${until} to read them.`;
  return turns > 0
    ? [`A digest holds the newest ${MAX_TURNS} turns, and leaves out ${plural(turns, "older one")}. ${how}`]
    : [];
}

const check = Effect.fnUntraced(function* (work: ProjectWork, json: JsonObject) {
  const answer = yield* decodeAnswer(WorkAnswer, json);
  const batch = findBatch(work.turns, answer.digest);
  if (!batch)
    return yield* badAnswer(
      "is for another digest, or its turns have changed. Use the project and the TARGET that --prompt had, or ask again",
    );
  const { labels, refused } = labelsOf(answer, batch);
  if (labels.length === 0)
    return yield* badAnswer(
      `places none of the digest's turns, which are 1 to ${batch.turns.length}. Ask the model again`,
    );

  const labelled = new Set(labels.map(({ id }) => id));
  const replaced = refinedAmong(batch.turns, work.corrections).filter(({ id }) => labelled.has(id));
  const event: Correction = { type: "work-refined", project: work.project, turns: labels };
  const changes = [
    ...differenceOf(
      work.foldUnder([...work.corrections, dropOf(work.project, labels)]),
      work.foldUnder([...work.corrections, event]),
    ),
    ...(replaced.length > 0 ? [`Replaces an earlier reading of ${plural(replaced.length, "turn")}`] : []),
  ];
  const missed = batch.turns.length - labels.length;
  const checked: CheckedAnswer = {
    changes,
    refused: [
      ...refused,
      ...(missed > 0 ? [{ what: plural(missed, "turn"), why: "not placed by the answer, so not read again" }] : []),
    ],
    keep: changes.length > 0 ? Effect.asVoid(recordCorrections([event])) : Effect.void,
  };
  return checked;
});

const taskFor = Effect.fnUntraced(function* (folder: string, target: string | undefined, window: Window) {
  // The digest leaves the machine, so it has only what may be shared.
  const work = yield* openProjectWork(folder, "public", target);
  const { leftOut, ...batch } = newestBatch(work.turns, window);
  if (batch.turns.length === 0)
    return yield* new RefineError({
      message: `There is no turn to refine in ${work.project}${isAlways(window) ? "" : " in that time"}. \`escouade replay --all\` lists what there is.`,
    });
  const words = yield* readWords(batch.turns, work.listings, work.moved);
  const wordless = batch.turns.filter(({ id }) => !words.has(id));
  // An earlier model's reading is left out of the guess, so that each reading is a fresh one.
  const { pieces } = work.foldUnder([...work.corrections, dropOf(work.project, work.turns)]);
  const task: RefineTask = {
    prompt: workPrompt(batch, digestOf(batch, words, pieces)),
    holds: `a digest of ${plural(batch.turns.length, "turn")}, with the start of each prompt and reply`,
    files: [...new Set(batch.turns.flatMap(({ id, file }) => (words.has(id) ? file : [])))],
    cuts: [
      ...leftOutLines(leftOut),
      ...(wordless.length > 0
        ? [`No transcript has the words of ${plural(wordless.length, "turn")}, so only the facts are sent.`]
        : []),
    ],
    check: (answer) => check(work, answer),
  };
  return task;
});

/** The window chooses what is asked, and what is dropped. An answer names its own turns. */
export const workRefiner = (target: string | undefined, window: Window): Refiner => ({
  subject: "work",
  task: (folder) => taskFor(folder, target, window),
  drop: Effect.fnUntraced(function* (folder: string) {
    const { project, turns, corrections } = yield* openProjectWork(folder, "person", target);
    const refined = refinedAmong(turns, corrections).filter(({ at }) => isInside(window, at));
    if (refined.length > 0) yield* recordCorrections([dropOf(project, refined)]);
    return refined.length > 0;
  }),
});
