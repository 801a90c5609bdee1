// Corrects each mention by what the rest of its door, and the other doors, say.
import { addTo, groupBy } from "../../base/collections.ts";
import { matchesOf } from "./cues/cues.ts";
import type { CycleDoor } from "./cycle-door.ts";
import { MEANINGS, type Mention, SURE } from "./mentions.ts";

/** A command with more sentences than this does some work of its own. */
const MAX_WRAPPER = 4;
const EITHER = /[/$]([\w:.-]{1,64})`? (?:or|oder|ou|o) `?[/$]([\w:.-]{0,63}\w)/g;

export const inContext = (doors: readonly CycleDoor[]): CycleDoor[] =>
  withReturnsOfPhases(withWrappers(withoutBareWords(doors)).map(withVariants).map(withOwnHelpers).map(withWaysOut));

const isTyped = ({ form }: Mention): boolean => form === "typed";

/** Where `/review` is written with its slash, "review" without one is only a word, except in a reasoned return. */
function withoutBareWords(doors: readonly CycleDoor[]): CycleDoor[] {
  const typed = new Set(doors.flatMap(({ mentions }) => mentions.filter(isTyped).map(({ to }) => to)));
  const isMeant = ({ to, form, meaning, condition, max }: Mention): boolean =>
    form !== "bare" || !typed.has(to) || (meaning === "back" && (condition !== null || max !== null));
  return doors.map((door) =>
    door.mentions.some(isTyped) ? { ...door, mentions: door.mentions.filter(isMeant) } : door,
  );
}

/** A command of a few lines that names one skill is there to start that skill, whatever verb it uses. */
function withWrappers(doors: readonly CycleDoor[]): CycleDoor[] {
  const skills = new Set(doors.filter(({ definition }) => definition.kind === "skill").map(({ name }) => name));
  return doors.map((door) => {
    const [only, ...others] = door.mentions;
    const isShort = door.definition.kind === "command" && only && only.text.sentences.length <= MAX_WRAPPER;
    return isShort && others.length === 0 && only.meaning === "plain" && skills.has(only.to)
      ? { ...door, mentions: [{ ...only, meaning: "call" }] }
      : door;
  });
}

/** In `/check`, "/check or /check-only" names a variant of the step, and not one that follows it. */
function withVariants(door: CycleDoor): CycleDoor {
  const isVariant = ({ to, meaning, sentence }: Mention): boolean =>
    ["run", "helper", "detour"].includes(meaning) &&
    matchesOf(EITHER, sentence.text).some(([, a, b]) => (a === door.name && b === to) || (a === to && b === door.name));
  // So does a command that is offered midway, and whose name only adds to this one's.
  const isOffshoot = ({ to, meaning, form }: Mention): boolean =>
    meaning === "helper" && form === "typed" && to.startsWith(`${door.name}-`);
  return {
    ...door,
    mentions: door.mentions.map((one) => (isVariant(one) || isOffshoot(one) ? { ...one, meaning: "related" } : one)),
  };
}

/** "After the helper has finished" is about a part of the step, and not about the step before. */
function withOwnHelpers(door: CycleDoor): CycleDoor {
  const helpers = new Set(
    door.mentions
      .filter(({ meaning, form }) => (meaning === "helper" || meaning === "phase") && form !== "typed")
      .map(({ to }) => to),
  );
  return { ...door, mentions: door.mentions.filter(({ meaning, to }) => meaning !== "follows" || !helpers.has(to)) };
}

/**
 * Beside a step that is named as next, one that is run on some condition is a way out. So is one at the end of an
 * included text, which is not the end of the step. If no next step is named, the first include may be the step's body.
 */
function withWaysOut(door: CycleDoor): CycleDoor {
  const leading = new Set(
    door.mentions.filter(({ meaning, isWord }) => !isWord && MEANINGS[meaning].order >= SURE).map(({ text }) => text),
  );
  const isWayOut = ({ meaning, condition, text }: Mention): boolean =>
    meaning === "run" &&
    (leading.has(text) ? condition !== null : door.texts.indexOf(text) > (leading.size > 0 ? 0 : 1));
  return { ...door, mentions: door.mentions.map((one) => (isWayOut(one) ? { ...one, meaning: "detour" } : one)) };
}

/** In a text that gives each command a section, "go back to" an earlier one is a return of that section's command. */
function withReturnsOfPhases(doors: readonly CycleDoor[]): CycleDoor[] {
  const owners = new Map<Mention, string>();
  const gained = new Map<string, Mention[]>();
  for (const { mentions } of doors)
    for (const inText of groupBy(mentions, ({ text }) => text).values()) {
      const phases = new Set<string>();
      for (const [first, ...rest] of groupBy(inText, ({ sentence }) => sentence.section).values()) {
        if (!first || !["plain", "run", "phase", "helper", "call"].includes(first.meaning)) continue;
        for (const one of rest) {
          if (one.meaning !== "back" || one.to === first.to || !phases.has(one.to) || owners.has(one)) continue;
          owners.set(one, first.to);
          addTo(gained, first.to, one);
        }
        phases.add(first.to);
      }
    }
  return doors.map((door) => ({
    ...door,
    mentions: [...door.mentions.filter((one) => !owners.has(one)), ...(gained.get(door.name) ?? [])],
  }));
}
