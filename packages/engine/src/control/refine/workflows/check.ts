// Makes a refinement of the parts of an answer that hold. Every text in it comes from the project's own files.
import { Schema } from "effect";
import { groupBy, sortedBy } from "../../../base/collections.ts";
import { endsOf } from "../../../domain/workflow/refinement.ts";
import type { Refinement, Step, Transition, Workflow } from "../../../domain/workflow/schema.ts";
import { doorOf, familyOf, stepOf } from "../../../project-files/discovery/cycle.ts";
import type { FoundDoor } from "../../../project-files/discovery/doors.ts";
import type { Refusal } from "../task.ts";
import {
  agentAt,
  type Cited,
  conditionAt,
  flawOfOwner,
  flawOfWay,
  givesMaximum,
  lookUp,
  placeOf,
} from "./citations.ts";
import type { Shelf } from "./library.ts";

const MAX_WORKFLOWS = 50;
const MAX_STEPS = 100;
const MAX_ITEMS = 500;

const listOf = <Item extends Schema.Top>(item: Item, most = MAX_ITEMS) =>
  Schema.Array(item).check(Schema.isMaxLength(most));

/** A name is one word, which leaves no room for a sentence. */
const Name = Schema.String.check(Schema.isPattern(/^\S{1,200}$/));
const Cites = { file: Schema.String.check(Schema.isMaxLength(1000)), line: Schema.Natural };
const Count = Schema.optionalKey(Schema.NullOr(Schema.Natural));
const Way = Schema.Struct({ from: Name, to: Name, ...Cites, max: Count, maxLine: Count });
const Launch = Schema.Struct({ step: Name, agent: Schema.String.check(Schema.isMaxLength(60)), ...Cites });
const Claim = Schema.Struct({
  steps: listOf(Name, MAX_STEPS),
  ways: Schema.optionalKey(listOf(Way)),
  agents: Schema.optionalKey(listOf(Launch)),
});

export const Answer = Schema.Struct({
  workflows: Schema.optionalKey(listOf(Claim, MAX_WORKFLOWS)),
  notSteps: Schema.optionalKey(listOf(Schema.Struct({ step: Name, ...Cites }))),
  notWays: Schema.optionalKey(listOf(Schema.Struct({ from: Name, to: Name, ...Cites }))),
});

export interface Grounds {
  readonly shelves: readonly Shelf[];
  /** The workflows before any model's or person's correction. */
  readonly found: readonly Workflow[];
  /** Those of them that only a saved file declares. A model changes nothing in them. */
  readonly saved: readonly Workflow[];
}

const NO_COMMAND = "it names no command of this project";
const IS_SAVED = "it is in a workflow that you made or saved";

/** Refusals name a part of the answer by its place there, unless its words are known to be the project's own. */
export class AnswerChecker {
  readonly refused: Refusal[] = [];
  readonly #grounds: Grounds;
  readonly #placed = new Set<FoundDoor>();

  constructor(grounds: Grounds) {
    this.#grounds = grounds;
  }

  refinementOf({ workflows = [], notSteps = [], notWays = [] }: typeof Answer.Type): Refinement {
    const wrongWays = notWays.flatMap((way, index) => this.#notWay(way, `notWays[${index}]`));
    const wrong = new Set(wrongWays.map(endsOf));
    return {
      workflows: workflows.flatMap((claim, index) => this.#workflow(claim, `workflows[${index}]`, wrong)),
      notSteps: notSteps.flatMap((step, index) => this.#notStep(step, `notSteps[${index}]`)),
      notWays: wrongWays,
    };
  }

  #refuse(what: string, why: string): [] {
    this.refused.push({ what, why });
    return [];
  }

  /** The repository that has most of some commands. */
  #shelfOf(names: readonly string[], file = ""): Shelf | undefined {
    const merit = (shelf: Shelf): number =>
      names.filter((name) => shelf.door(name)).length + Number(shelf.pages.has(file));
    return sortedBy(this.#grounds.shelves, (shelf) => [-merit(shelf)])[0];
  }

  #foundIn({ repo }: Shelf): Workflow[] {
    return this.#grounds.found.filter((workflow) => workflow.repo === repo && workflow.kind === "cycle");
  }

  #isSaved(shelf: Shelf, name: string): boolean {
    return this.#grounds.saved.some(
      ({ repo, steps }) => repo === shelf.repo && steps.some((step) => step.name === name),
    );
  }

  #notStep(claim: { step: string; file: string; line: number }, place: string): Refinement["notSteps"] {
    const shelf = this.#shelfOf([claim.step], claim.file);
    const door = shelf?.door(claim.step);
    if (!shelf || !door) return this.#refuse(place, NO_COMMAND);
    const what = `Taking out ${door.name}`;
    if (this.#isSaved(shelf, door.name)) return this.#refuse(what, IS_SAVED);
    if (this.#placed.has(door)) return this.#refuse(what, "the answer also makes it a step");
    const cited = lookUp(shelf, claim);
    const flaw = typeof cited === "string" ? cited : flawOfOwner(cited, door.name);
    return flaw === undefined ? [{ repo: shelf.repo, name: door.name }] : this.#refuse(what, flaw);
  }

  #notWay(claim: { from: string; to: string; file: string; line: number }, place: string): Refinement["notWays"] {
    const shelf = this.#shelfOf([claim.from, claim.to], claim.file);
    const from = shelf?.door(claim.from)?.name;
    const to = shelf?.door(claim.to)?.name;
    if (!shelf || from === undefined || to === undefined) return this.#refuse(place, NO_COMMAND);
    const what = `Taking out ${from} → ${to}`;
    if (this.#isSaved(shelf, from)) return this.#refuse(what, IS_SAVED);
    const ways = this.#foundIn(shelf).flatMap(({ transitions }) =>
      transitions.filter((way) => way.from === from && way.to === to),
    );
    if (ways.length === 0) return this.#refuse(what, "the rules found no such way");
    const cited = lookUp(shelf, claim);
    if (typeof cited === "string") return this.#refuse(what, cited);
    const isSource = ways.some(({ source }) => !source || `${source.path}:${source.line}` === placeOf(cited));
    const flaw = isSource ? undefined : flawOfWay(shelf, cited, from, to);
    return flaw === undefined ? [{ repo: shelf.repo, from, to }] : this.#refuse(what, flaw);
  }

  #maximum(shelf: Shelf, claim: typeof Way.Type, what: string): number | null {
    const { max = null, maxLine, line } = claim;
    if (max === null) return null;
    const lines = [line, maxLine ?? line].map((one) => lookUp(shelf, { ...claim, line: one }));
    if (lines.some((cited) => typeof cited !== "string" && givesMaximum(cited, max))) return max;
    this.#refuse(`The maximum of ${what}`, `${max} is not on the cited lines`);
    return null;
  }

  #way(shelf: Shelf, claim: typeof Way.Type, place: string, order: readonly string[]): Transition[] {
    const from = shelf.door(claim.from)?.name;
    const to = shelf.door(claim.to)?.name;
    if (from === undefined || to === undefined) return this.#refuse(place, NO_COMMAND);
    const what = `${from} → ${to}`;
    const stranger = [from, to].find((name) => !order.includes(name));
    if (stranger !== undefined) return this.#refuse(what, `${stranger} is not among the steps of its workflow`);
    const cited = lookUp(shelf, claim);
    if (typeof cited === "string") return this.#refuse(what, cited);
    const flaw = from === to ? flawOfOwner(cited, from) : flawOfWay(shelf, cited, from, to);
    if (flaw !== undefined) return this.#refuse(what, flaw);
    const back = order.indexOf(to) <= order.indexOf(from);
    const max = back ? this.#maximum(shelf, claim, what) : null;
    if (from === to && max === null) return this.#refuse(what, "a way from a step to itself needs a maximum");
    const checker = from === to ? shelf.subagents.namedIn(cited.text).at(-1)?.name : undefined;
    const source = { path: cited.page.text.shownPath, line: cited.line };
    const condition = back ? conditionAt(shelf, cited, to) : null;
    return [{ from, to, back, condition, max, ...(checker && { checker }), source, isRefined: true }];
  }

  #launch(shelf: Shelf, claim: typeof Launch.Type, place: string): { step: string; agent: Step["agents"][number] }[] {
    const step = shelf.door(claim.step)?.name;
    if (step === undefined) return this.#refuse(place, NO_COMMAND);
    const what = `A sub-agent of ${step}`;
    const cited: Cited | string = lookUp(shelf, claim);
    if (typeof cited === "string") return this.#refuse(what, cited);
    const flaw = flawOfOwner(cited, step);
    const agent = agentAt(shelf, cited, claim.agent);
    if (flaw !== undefined || !agent) return this.#refuse(what, flaw ?? `${placeOf(cited)} does not name it`);
    return [{ step, agent: { ...agent, isRefined: true } }];
  }

  #doors(shelf: Shelf, names: readonly string[], place: string): FoundDoor[] {
    const doors = names.flatMap(
      (name, index) => shelf.door(name) ?? this.#refuse(`${place}.steps[${index}]`, NO_COMMAND),
    );
    return [...new Set(doors)].flatMap((door) => {
      if (this.#isSaved(shelf, door.name)) return this.#refuse(`The step ${door.name}`, IS_SAVED);
      return this.#placed.has(door)
        ? this.#refuse(`The step ${door.name}`, "it is in an earlier workflow of the answer")
        : door;
    });
  }

  #workflow(claim: typeof Claim.Type, place: string, wrong: ReadonlySet<string>): Workflow[] {
    const shelf = this.#shelfOf(claim.steps, claim.ways?.[0]?.file);
    if (!shelf) return [];
    const listed = this.#doors(shelf, claim.steps, place);
    const order = listed.map(({ name }) => name);
    const ways = (claim.ways ?? []).flatMap((way, index) => this.#way(shelf, way, `${place}.ways[${index}]`, order));
    const launches = (claim.agents ?? []).flatMap((one, index) =>
      this.#launch(shelf, one, `${place}.agents[${index}]`),
    );
    if (ways.length + launches.length === 0) return this.#refuse(place, "it cites no line that holds");

    const known = this.#foundIn(shelf)
      .flatMap(({ transitions }) => transitions)
      .filter((way) => order.includes(way.from) && order.includes(way.to) && !wrong.has(endsOf(way)));
    const joined = new Set([...ways, ...known].flatMap(({ from, to }) => (from === to ? [] : [from, to])));
    const doors = listed.flatMap((door) =>
      joined.has(door.name) ? door : this.#refuse(`The step ${door.name}`, "no way that holds joins it to the others"),
    );
    const [entry] = doors;
    if (!entry) return [];
    for (const door of doors) this.#placed.add(door);

    const members = doors.map((door) => ({
      ...door,
      mentions: [],
      files: [],
      agents: shelf.subagents.launchedBy(door),
    }));
    const launched = groupBy(launches, ({ step }) => step);
    const steps = members.map((member, index) => {
      const step = stepOf(member, index, []);
      const claimed = (launched.get(step.name) ?? []).map(({ agent }) => agent);
      const agents = [...groupBy([...step.agents, ...claimed], ({ name }) => name).values()].flatMap((same) =>
        same.slice(0, 1),
      );
      return { ...step, agents };
    });
    const name = familyOf(
      doors.map((door) => door.name),
      entry.name,
    );
    const { harness } = entry.definition;
    return [
      {
        id: `${shelf.repo}|${harness ?? ""}|${name}`,
        name,
        kind: "cycle",
        harness,
        repo: shelf.repo,
        doors: members.map((member, index) => doorOf(member, index === 0 ? "entry" : "step")),
        steps,
        transitions: ways.filter(({ from }) => joined.has(from)),
        stateFiles: [],
        exit: null,
        promptLoop: null,
      },
    ];
  }
}
