// Which gates a caller was last shown. An approval that names no gate means one of those, and not one that opened since.
import { join } from "node:path";
import { Effect } from "effect";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { readText } from "../../base/files/read-text.ts";
import { digest } from "../../base/text/hash.ts";
import { Installation } from "../../store/installation.ts";
import type { Caller } from "./caller.ts";
import { refuse } from "./delegation-error.ts";

const MAX_BYTES = 2 ** 16;

/** `owner` is the id of the agent or the squad whose gates they are. */
const fileOf = ({ parent }: Caller, owner: string) =>
  Installation.useSync(({ dataFolder }) =>
    join(dataFolder, "shown-gates", digest(JSON.stringify([parent?.harness, parent?.session, owner]))),
  );

const shownIn = (file: string) =>
  Effect.orElseSucceed(
    Effect.try(() => readText(file, MAX_BYTES).split(" ")),
    (): string[] => [],
  );

/** If the gates cannot be noted, an approval has to name its gate. */
export const noteShown = Effect.fnUntraced(function* (caller: Caller, owner: string, gates: readonly string[]) {
  if (gates.length === 0) return;
  const file = yield* fileOf(caller, owner);
  if ((yield* shownIn(file)).join(" ") !== gates.join(" "))
    yield* Effect.ignore(Effect.try(() => writeAtomically(file, gates.join(" "))));
});

interface Unnamed {
  readonly owner: string;
  readonly gate: string;
  readonly action: string;
  /** The command that approves the gate by name. */
  readonly command: string;
}

export const requireShown = Effect.fnUntraced(function* (caller: Caller, { owner, gate, action, command }: Unnamed) {
  if ((yield* shownIn(yield* fileOf(caller, owner))).includes(gate)) return;
  const flaw = `Nothing was approved: ${gate} may not be the gate that you saw. It asks for this:`;
  yield* refuse([flaw, `  ${action}`, "To approve that, name it:", `  ${command}`].join("\n"));
});
