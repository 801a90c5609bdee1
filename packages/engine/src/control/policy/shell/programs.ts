// What one program does by itself, apart from the programs that it runs.
import type { CallOutcome, Invocation } from "../invocation.ts";
import { afterVerbs } from "./arguments.ts";
import { fileOutcomesOf } from "./files.ts";
import { gitOf } from "./git.ts";
import { commitsVersion, publishes } from "./publishing.ts";
import type { Call, Word } from "./words.ts";

/** These sub-commands of `escouade` would let an agent open its own gates. */
const RESERVED_VERBS = ["agent approve|deny", "squad approve|deny", "brake"];

/** `typed` is the program as it was written, path and all. */
export function invocationOf(call: Call, typed: string): Invocation {
  const nameOf = (program: string, args: readonly Word[]) => [program, ...args.map(({ text }) => text)].join(" ");
  const names = [nameOf(call.program, call.args), nameOf(typed, call.args)];
  if (call.program !== "git") return { names, outcomes: outcomesOf(call) };
  const { words, outcomes } = gitOf(call);
  return { names: [...names, nameOf("git", words)], outcomes };
}

function outcomesOf(call: Call): CallOutcome[] {
  if (call.program === "escouade" && RESERVED_VERBS.some((verbs) => afterVerbs(call.args, verbs)))
    return [{ kind: "refuse", why: "is only for the lead or a person to run" }];
  if (publishes(call)) return [{ kind: "gate", why: "publishes" }];
  if (commitsVersion(call)) return [{ kind: "gate", why: "makes a commit" }];
  return fileOutcomesOf(call);
}
