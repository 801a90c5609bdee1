// Turns an edit to `mission.md` into commands.
import { isDeepStrictEqual } from "node:util";
import { Schema } from "effect";
import { ownedGlob } from "../../base/globs/ownership.ts";
import { Terms } from "../../domain/squad/mission.ts";
import { readMissionMarkdown, type WrittenGate, type WrittenMission } from "../mission/markdown.ts";
import { asChange, eachSide, type FileEdit, type Sides } from "./edit.ts";

const patternsIn = (gates: readonly WrittenGate[]): string[] =>
  gates.filter(({ isPattern }) => isPattern).map(({ text }) => text);

const termsIn = ({ objective, criteria, allow, gates, humanGates, budget }: WrittenMission) => ({
  objective,
  exit: criteria.map(({ criterion }) => criterion),
  allow: patternsIn(allow),
  gates: patternsIn(gates),
  humanGates: patternsIn(humanGates),
  cap: budget && (budget.usd ?? "none"),
  messages: budget?.messages,
});
type WrittenTerms = ReturnType<typeof termsIn>;

/** The file shows each item on one line, so an untouched item is taken from the journal, which has it whole. */
const listFrom = <Item>(
  saved: readonly Item[] | undefined,
  shown: readonly Item[],
  stored: readonly Item[],
): readonly Item[] =>
  saved?.map(
    (item) =>
      (shown.length === stored.length && stored[shown.findIndex((one) => isDeepStrictEqual(one, item))]) || item,
  ) ?? stored;

function amendTerms(terms: Terms, shown: WrittenTerms, changes: Partial<WrittenTerms>): Terms {
  const { objective = terms.objective, cap = terms.budget.usd ?? "none", messages = terms.budget.messages } = changes;
  if (objective === "") throw new Error("it needs an objective");
  const wanted = {
    objective,
    exit: listFrom(changes.exit, shown.exit, terms.exit),
    budget: { usd: typeof cap === "number" ? cap : null, messages },
    allow: listFrom(changes.allow, shown.allow, terms.allow),
    gates: listFrom(changes.gates, shown.gates, terms.gates),
    humanGates: listFrom(changes.humanGates, shown.humanGates, terms.humanGates),
  };
  if (!Schema.is(Terms)(wanted) || cap === 0 || Object.values<unknown>(changes).includes(undefined))
    throw new Error("its budget is written as in `Budget: $10 · 15 messages` or `Budget: no cap · 15 messages`");
  return wanted;
}

function takeOwnership(edit: FileEdit, missions: Sides<WrittenMission>): void {
  const { checkout } = edit.squad.opening;
  const byName = eachSide(missions, ({ teammates }) => new Map(teammates.map(({ name, owns }) => [name, owns])));
  for (const name of byName.seen.keys()) if (!byName.saved.has(name)) edit.refuse(`${name} cannot be removed`);
  for (const teammate of missions.saved.teammates) {
    const { name } = teammate;
    const sides = eachSide(byName, (teammates) => ({ ownership: teammates.get(name) }));
    const owned = () => teammate.owns.map((glob) => ownedGlob(glob, checkout, checkout));
    if (!byName.seen.has(name)) edit.refuse(`${name} is no teammate. Add one with \`escouade squad add\``, teammate);
    else edit.take(name, sides, () => asChange({ type: "ownership-set", name, owns: owned() }));
  }
}

function refuseWhatIsNotTheirs(edit: FileEdit, missions: Sides<WrittenMission>): void {
  const ticked = eachSide(missions, ({ criteria }) => criteria.filter(({ isChecked }) => isChecked).length);
  if (ticked.saved > ticked.seen)
    edit.refuse("an exit criterion is ticked only once it is verified. Run `escouade squad dissolve`");
  const prose = eachSide(missions, ({ allow, gates, humanGates }) =>
    [...allow, ...gates, ...humanGates].filter(({ isPattern }) => !isPattern).map(({ text }) => text),
  );
  for (const text of prose.saved)
    if (!prose.seen.includes(text)) edit.refuse(`a gate is a pattern in backticks, as in \`${text}\``, text);
  if (prose.seen.some((text) => !prose.saved.includes(text)))
    edit.refuse("a standing gate is lifted by a pattern under `Allowed:`");
}

export function readMissionEdit(edit: FileEdit): void {
  const missions = eachSide(edit.texts, readMissionMarkdown);
  const terms = eachSide(missions, termsIn);
  edit.take("the mission", terms, (changes) =>
    asChange({ type: "terms-amended", terms: amendTerms(edit.squad.terms, terms.now, changes) }),
  );
  takeOwnership(edit, missions);
  refuseWhatIsNotTheirs(edit, missions);
}
