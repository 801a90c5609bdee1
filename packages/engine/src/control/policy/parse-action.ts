// What a tool call would do, taken apart so that each piece can be judged alone.
import { homedir } from "node:os";
import { pathFrom } from "../../base/globs/paths.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { CallOutcome, Invocation } from "./invocation.ts";
import { invocationsIn } from "./shell/script.ts";

/** Escouade's own tools know who calls them, and themselves refuse what only a lead may do. */
const OWN_SERVER = "escouade";

/** The name that the patterns of `allow` and `gates` are matched against. */
export const toolNameOf = (action: Extract<Action, { kind: "mcp" | "other" }>): string =>
  action.kind === "mcp" ? `mcp:${action.server ?? "?"}/${action.tool}` : `tool:${action.tool}`;

export function invocationsOf(action: Action, checkout: string): Invocation[] {
  const absolute = (path: string): string => pathFrom(checkout, path.replace(/^~(?=$|[\\/])/, homedir));
  switch (action.kind) {
    case "read":
      return [];
    case "write": {
      const invocations = [
        ...action.paths.map((path) => onFile({ kind: "write", path: absolute(path) })),
        ...(action.deletes ?? []).map((path) => onFile({ kind: "delete", path: absolute(path) })),
      ];
      return invocations.length > 0
        ? invocations
        : [onFile({ kind: "gate", why: "does not say which files it changes" })];
    }
    case "shell":
      return invocationsIn(action.command, action.cwd === undefined ? checkout : absolute(action.cwd));
    case "mcp": {
      const outcomes: CallOutcome[] =
        action.server === OWN_SERVER ? [] : [{ kind: "gate", why: "is an unknown MCP tool" }];
      return [{ names: [toolNameOf(action)], outcomes }];
    }
    case "other":
      return [{ names: [toolNameOf(action)], outcomes: [{ kind: "gate", why: "is an unknown tool" }] }];
  }
}

const onFile = (outcome: CallOutcome): Invocation => ({ names: [], outcomes: [outcome] });
