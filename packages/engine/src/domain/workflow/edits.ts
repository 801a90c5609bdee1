// What each correction command changes in a workflow's corrections. A refusal is thrown, in words for a user.
import { groupBy, sortedBy } from "../../base/collections.ts";
import { type Changes, correct } from "./correct.ts";
import { doorKey, doorNamesOf } from "./graph.ts";
import type { Extras, Fixes, Step, StepSignal, Workflow } from "./schema.ts";

export type WorkflowEdit =
  | { readonly kind: "rename"; readonly step: string; readonly name: string }
  | { readonly kind: "merge"; readonly step: string; readonly other: string; readonly name?: string | undefined }
  | { readonly kind: "order"; readonly steps: readonly string[] }
  | {
      readonly kind: "add";
      readonly name: string;
      readonly command?: string | undefined;
      readonly after?: string | undefined;
    }
  | { readonly kind: "remove"; readonly step: string }
  | { readonly kind: "signal"; readonly step: string; readonly signal: StepSignal }
  | { readonly kind: "link"; readonly from: string; readonly to: string }
  | { readonly kind: "max"; readonly from: string; readonly to: string; readonly max: number | null }
  | { readonly kind: "dismiss" | "restore" };

interface Row {
  name: string;
  from: readonly string[];
  signals: readonly StepSignal[];
  /** Rows of one order are tied. */
  order: number | undefined;
}

const isSameSignal = (a: StepSignal, b: StepSignal): boolean => JSON.stringify(a) === JSON.stringify(b);

class Draft {
  readonly #base: Workflow;
  readonly #now: Workflow;
  #fixes: Fixes;
  #extras: Extras;
  #rows: Row[] | undefined;

  constructor(base: Workflow, changes: Changes) {
    this.#base = base;
    this.#now = correct(base, changes);
    this.#fixes = changes.fixes;
    this.#extras = changes.extras;
  }

  rename(wanted: string, name: string): void {
    const row = this.#row(wanted);
    this.#checkFree(name, [row.name]);
    this.#follow(row.name, name);
    this.#keepDoor(row);
    row.name = name;
  }

  merge(wanted: string, other: string, given: string | undefined): void {
    const row = this.#row(wanted);
    const gone = this.#row(other);
    if (row === gone) throw new Error(`"${row.name}" cannot be merged with itself. Give two steps.`);
    const name = given ?? row.name;
    this.#checkFree(name, [row.name, gone.name]);
    for (const one of [row, gone]) {
      this.#follow(one.name, name);
      this.#keepDoor(one);
    }
    Object.assign(row, { name, from: [...row.from, ...gone.from], signals: [...row.signals, ...gone.signals] });
    this.#rows = this.#listed().filter((one) => one !== gone);
  }

  order(wanted: readonly string[]): void {
    const first = wanted.map((name) => this.#row(name));
    const twice = first.find((row, index) => first.indexOf(row) < index);
    if (twice) throw new Error(`"${twice.name}" is in the list twice.`);
    for (const row of first) row.order = undefined;
    this.#rows = [...first, ...this.#listed().filter((row) => !first.includes(row))];
  }

  add(name: string, command: string | undefined, after: string | undefined): void {
    this.#checkCycle();
    this.#checkFree(name, []);
    const rows = this.#listed();
    const before = after === undefined ? undefined : this.#row(after);
    const at = before
      ? rows.findLastIndex((row) => row === before || (row.order ?? -1) === before.order) + 1
      : rows.length;
    // Adding a step that was removed brings it back.
    const { removed = [] } = this.#fixes;
    const isBack = removed.includes(name) && this.#base.steps.some((step) => step.name === name);
    this.#fixes = { ...this.#fixes, removed: removed.filter((one) => one !== name) };
    const row: Row = { name, from: isBack ? [name] : [], signals: [], order: undefined };
    rows.splice(at, 0, row);
    // The new step's place alone would not say which of several tied steps leads to it.
    if (before && !isBack && rows.some((one) => one !== before && one.order === before.order))
      this.#extras = { ...this.#extras, links: [...(this.#extras.links ?? []), { from: before.name, to: name }] };
    if (command !== undefined) this.#give(row, { command });
  }

  remove(wanted: string): void {
    const { name, from } = this.#step(wanted);
    if (this.#now.steps.length === 1)
      throw new Error(`"${name}" is the only step. To set the workflow aside, use \`escouade workflows dismiss\`.`);
    this.#fixes = { ...this.#fixes, removed: [...(this.#fixes.removed ?? []), ...(from ?? [name])] };
    if (this.#fixes.steps?.length) this.#rows = this.#listed().filter((row) => row.name !== name);
    const stays = (way: { from: string; to: string }): boolean => way.from !== name && way.to !== name;
    const { links = [], maxima = [] } = this.#extras;
    this.#extras = { ...this.#extras, links: links.filter(stays), maxima: maxima.filter(stays) };
  }

  signal(wanted: string, signal: StepSignal): void {
    this.#give(this.#row(wanted), signal);
  }

  link(start: string, end: string): void {
    const from = this.#step(start).name;
    const to = this.#step(end).name;
    if (this.#now.transitions.some((way) => !way.isDoubtful && way.from === from && way.to === to)) return;
    this.#extras = { ...this.#extras, links: [...(this.#extras.links ?? []), { from, to }] };
  }

  max(start: string, end: string, max: number | null): void {
    const { name: from, order: fromOrder } = this.#step(start);
    const { name: to, order: toOrder } = this.#step(end);
    const isThis = (way: { from: string; to: string }): boolean => way.from === from && way.to === to;
    if (toOrder >= fromOrder && from !== to && !this.#now.transitions.some((way) => isThis(way) && way.back))
      throw new Error(
        `"${from}" to "${to}" does not go back, and only a return has a maximum. Give the later step first.`,
      );
    this.link(from, to);
    const others = this.#extras.maxima?.filter((way) => !isThis(way)) ?? [];
    this.#extras = { ...this.#extras, maxima: [...others, { from, to, max }] };
  }

  dismiss(dismissed: boolean): void {
    this.#fixes = { ...this.#fixes, dismissed };
  }

  changes(): Changes {
    const rows = this.#rows;
    const { dismissed, removed } = this.#fixes;
    const { links, maxima } = this.#extras;
    const steps =
      rows?.map(({ name, from, signals }) => ({ name, from, ...(signals.length > 0 && { signals }) })) ??
      this.#fixes.steps;
    const levels = rows && [...groupBy(rows, (row) => row.order ?? row).values()];
    const ties =
      levels?.filter(({ length }) => length > 1).map((tied) => tied.map(({ name }) => name)) ?? this.#extras.ties;
    return {
      fixes: {
        ...(dismissed && { dismissed }),
        ...(!!removed?.length && { removed }),
        ...(!!steps?.length && { steps }),
      },
      extras: {
        ...(!!links?.length && { links }),
        ...(!!maxima?.length && { maxima }),
        ...(!!ties?.length && { ties }),
      },
    };
  }

  /** Lists every step, since the desktop app puts an unlisted one last. Steps that only history has keep their rows. */
  #listed(): Row[] {
    if (this.#rows) return this.#rows;
    const { steps: fixed = [] } = this.#fixes;
    const orderOf = (name: string): number | undefined => this.#now.steps.find((step) => step.name === name)?.order;
    const rows = fixed.map(({ name, from = [], signals = [] }): Row => {
      const step = this.#now.steps.find((one) => one.name === name);
      const parts = step ? (step.from ?? [name]) : [];
      return { name, from: [...new Set([...from, ...parts])], signals, order: orderOf(name) };
    });
    let at = 0;
    for (const { name, order } of sortedBy(this.#now.steps, (step) => [step.order])) {
      const index = rows.findIndex((row) => row.name === name);
      if (index < 0) rows.splice(at++, 0, { name, from: [name], signals: [], order });
      else at = index + 1;
    }
    this.#rows = rows;
    return rows;
  }

  #step(wanted: string): Step {
    const { steps, name } = this.#now;
    const step =
      steps.find((one) => one.name === wanted) ??
      steps.find((one) => [one.name, ...doorNamesOf(one)].some((known) => doorKey(known) === doorKey(wanted)));
    if (step) return step;
    throw new Error(`"${name}" has no step "${wanted}". Its steps are ${steps.map((one) => one.name).join(", ")}.`);
  }

  #row(wanted: string): Row {
    const { name } = this.#step(wanted);
    return this.#listed().find((row) => row.name === name) as Row;
  }

  #checkFree(name: string, own: readonly string[]): void {
    if (!own.includes(name) && this.#listed().some((row) => row.name === name))
      throw new Error(`There is already a step "${name}". Choose another name, or merge the two.`);
  }

  #checkCycle(): void {
    if (this.#base.promptLoop) throw new Error(`"${this.#base.name}" is a prompt loop, which has one step.`);
  }

  /** An added step with no signal is entered by its name, which it is about to lose. */
  #keepDoor(row: Row): void {
    if (row.from.length + row.signals.length === 0) row.signals = [{ command: `/${row.name}` }];
  }

  /** Gives a signal to one step, and takes it from any other. */
  #give(row: Row, signal: StepSignal): void {
    for (const other of this.#listed()) {
      if (other !== row) other.signals = other.signals.filter((one) => !isSameSignal(one, signal));
    }
    if (!row.signals.some((one) => isSameSignal(one, signal))) row.signals = [...row.signals, signal];
  }

  #follow(old: string, name: string): void {
    const renamed = <Way extends { from: string; to: string }>(way: Way): Way => ({
      ...way,
      from: way.from === old ? name : way.from,
      to: way.to === old ? name : way.to,
    });
    const { links = [], maxima = [] } = this.#extras;
    // A way between two steps that become one is no way any more.
    const follow = <Way extends { from: string; to: string }>(ways: readonly Way[]): Way[] =>
      ways.flatMap((way) => (way.from !== way.to && renamed(way).from === renamed(way).to ? [] : [renamed(way)]));
    this.#extras = { ...this.#extras, links: follow(links), maxima: follow(maxima) };
  }
}

export function edited(workflow: Workflow, changes: Changes, edit: WorkflowEdit): Changes {
  const draft = new Draft(workflow, changes);
  if (edit.kind === "rename") draft.rename(edit.step, edit.name);
  else if (edit.kind === "merge") draft.merge(edit.step, edit.other, edit.name);
  else if (edit.kind === "order") draft.order(edit.steps);
  else if (edit.kind === "add") draft.add(edit.name, edit.command, edit.after);
  else if (edit.kind === "remove") draft.remove(edit.step);
  else if (edit.kind === "signal") draft.signal(edit.step, edit.signal);
  else if (edit.kind === "link") draft.link(edit.from, edit.to);
  else if (edit.kind === "max") draft.max(edit.from, edit.to, edit.max);
  else draft.dismiss(edit.kind === "dismiss");
  return draft.changes();
}
