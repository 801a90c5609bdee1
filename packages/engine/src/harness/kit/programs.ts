// What a shell line runs, such as `npm test`, without the arguments, which could be the user's text.

import { fingerprint } from "../../base/text/excerpt.ts";
import type { Observed } from "../observation.ts";
import { commandsOf, type Words } from "./shell-line.ts";

const MAX_PROGRAMS = 12;
/** Programs whose first argument names an action. */
const HAS_ACTIONS =
  /^(?:npm|pnpm|yarn|bun|bunx|npx|deno|git|gh|glab|cargo|go|make|just|mise|task|mvnw?|gradlew?|dotnet|docker|kubectl|uv|poetry|pip|bundle|mix|swift)$/;
/** The options of those programs that come before the action, and take a value. */
const VALUED = /^(?:-[CcFRw]|--(?:filter|prefix|workspace|dir|cwd|git-dir|work-tree|repo))$/;
/** These words only steer the shell, and name no program. */
const STEERING = /^(?:cd|pushd|popd|export|set|source|for|done|fi|case|esac|true|false)$/;

export const nameOf = ([program = ""]: Words): string => program.split(/[\\/]/).at(-1) ?? "";

/** The arguments from the action on. */
export function actionOf(words: Words): Words {
  let at = 1;
  while (words[at]?.startsWith("-")) at += VALUED.test(words[at] ?? "") ? 2 : 1;
  return words.slice(at);
}

export function programOfWords(words: Words): string | undefined {
  const name = nameOf(words);
  if (!/^[a-z][\w.+-]{0,19}$/.test(name) || STEERING.test(name)) return undefined;
  const isModule = /^python[\d.]*$/.test(name) && words[1] === "-m";
  const rest = isModule ? words.slice(2) : HAS_ACTIONS.test(name) ? actionOf(words) : [];
  const actions = rest.slice(0, rest[0] === "run" || rest[0] === "exec" ? 2 : 1);
  const plain = actions.findIndex((word) => !/^[a-z](?:[a-z:-]|2e){0,19}$/.test(word));
  return [name, ...(plain < 0 ? actions : actions.slice(0, plain))].join(" ");
}

const programsOf = (line: string): string[] =>
  [...new Set(commandsOf(line).flatMap((words) => programOfWords(words) ?? []))].slice(0, MAX_PROGRAMS);

/** The first program of a shell line. */
export const programOf = (command: string): string | undefined => programsOf(command)[0];

/** What `tool-called` says of a call's shell line. It is empty for a call that has none. */
export function shellFacts(
  line: string | undefined,
): Pick<Observed<"tool-called">, "fingerprint" | "program" | "programs"> {
  if (!line) return {};
  const programs = programsOf(line);
  return { fingerprint: fingerprint(line), program: programs[0], programs: programs.length > 1 ? programs : undefined };
}
