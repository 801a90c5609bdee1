// The folder and the branch. The harness says them at a start, at a resumption and when it notices a change.
import { asText, type JsonObject } from "@escouade/engine/adapter";
import type { Event } from "./state.ts";

export function readContext(context: JsonObject | undefined, { place, state }: Event): void {
  if (!context || place.agent !== undefined) return;
  state.cwd = asText(context.cwd) ?? state.cwd;
  state.folder ??= state.cwd;
  state.context = { branch: context.branch === "HEAD" ? undefined : asText(context.branch) };
}

/** Reports the folder and branch that the harness has given since the last report, inside the turn under way. */
export function reportContext({ place, state, observe }: Event): void {
  const { context, cwd, folder } = state;
  if (!context || place.agent !== undefined) return;
  const move = cwd === folder ? {} : ({ folder: cwd, moved: true } as const);
  observe({ type: "place-changed", ...place, branch: context.branch, ...move });
  [state.context, state.folder] = [undefined, cwd];
}
