// Whether an agent may do what it asks. These are guard rails for a confused agent, not a sandbox.
import { resolve } from "node:path";
import { realPath } from "../../base/files/paths.ts";
import { entersGit } from "../../base/globs/globs.ts";
import { type OwnedPaths, type Ownership, ownershipOf } from "../../base/globs/ownership.ts";
import { pathWithin, placesOf } from "../../base/globs/paths.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { Action } from "../../harness/kit/action.ts";
import type { CallOutcome, Invocation } from "./invocation.ts";
import { invocationsOf, toolNameOf } from "./parse-action.ts";
import { patternFor } from "./patterns.ts";
import { wholeText } from "./whole-text.ts";

export interface Policy extends OwnedPaths {
  readonly shell: boolean;
  /** The agent has a worktree and a branch of its own. It may commit and delete there, and its diff is judged later. */
  readonly hasWorktree?: boolean;
  /** Patterns for commands and tools that need no approval. They override neither a refusal nor one of `gates`. */
  readonly allow: readonly string[];
  readonly gates: readonly string[];
}

type Ruling =
  | { readonly kind: "allow" }
  /** Both texts are masked, and so fit to be stored. A gate's action is whole, since all of it is approved. */
  | { readonly kind: "refuse" | "gate"; readonly action: string; readonly reason: string };

interface Objection {
  readonly kind: "refuse" | "gate";
  readonly reason: string;
}

const MAX_REASONS = 4;

export function judge(action: Action, policy: Policy): Ruling {
  if (action.kind === "read") return { kind: "allow" };
  const label = labelOf(action, policy);
  if (action.kind === "shell" && !policy.shell)
    return { kind: "refuse", action: short(label), reason: "This agent may not run shell commands." };

  const ownership = ownershipOf(policy);
  const objections = invocationsOf(action, policy.checkout).flatMap((invocation) =>
    objectionsTo(invocation, policy, ownership),
  );
  const refusal = objections.find(({ kind }) => kind === "refuse");
  if (refusal) return { ...refusal, action: short(label) };
  if (objections.length === 0) return { kind: "allow" };

  // One approval lets the whole command run, so the approver is shown every gate.
  const reasons = [...new Set(objections.map(({ reason }) => reason))];
  const more = reasons.splice(MAX_REASONS).length;
  return { kind: "gate", action: wholeText(label), reason: reasons.join(" ") + (more > 0 ? ` And ${more} more.` : "") };
}

function objectionsTo({ names, outcomes }: Invocation, policy: Policy, ownership: Ownership): Objection[] {
  const object = (kind: Objection["kind"], why: string): Objection[] => [
    { kind, reason: `${names[0] === undefined ? "It" : `\`${short(names[0])}\``} ${why}.` },
  ];
  const notOwned = (path: string): string => `${short(shown(path, policy))}, which this agent does not own`;

  function isInOwnTree(path: string | undefined, use: "write" | "delete"): boolean {
    const places = policy.hasWorktree && path !== undefined ? placesOf(path, use) : [];
    const inside = places.map((place) => pathWithin(realPath(policy.checkout), place));
    return (
      places.length > 0 &&
      inside.every((one) => one !== undefined && !entersGit(one) && (one !== "" || use === "write"))
    );
  }

  function objectionTo(outcome: CallOutcome): Objection[] {
    switch (outcome.kind) {
      case "gate":
      case "refuse":
        return object(outcome.kind, outcome.why);
      case "commit":
        return isInOwnTree(outcome.folder, "write") ? [] : object("gate", "makes a commit");
      case "write":
        return ownership.mayWrite(outcome.path) ? [] : object("refuse", `writes ${notOwned(outcome.path)}`);
      case "delete":
        if (outcome.path === undefined) return object("gate", "deletes files that are known only when it runs");
        return ownership.mayDelete(outcome.path) || isInOwnTree(outcome.path, "delete")
          ? []
          : object("gate", `deletes ${notOwned(outcome.path)}`);
      case "touch":
        return [];
    }
  }

  const objections = outcomes.flatMap(objectionTo);
  const gate = patternFor(names, policy.gates);
  if (gate !== undefined) return [...objections, ...object("gate", `matches the gate "${short(gate)}"`)];
  return patternFor(names, policy.allow) === undefined ? objections : objections.filter(({ kind }) => kind !== "gate");
}

function labelOf(action: Exclude<Action, { kind: "read" }>, policy: Policy): string {
  if (action.kind !== "write") return action.kind === "shell" ? action.command : toolNameOf(action);
  const each = (verb: string, paths: readonly string[] = []) => paths.map((path) => `${verb} ${shown(path, policy)}`);
  return [...each("write", action.paths), ...each("delete", action.deletes)].join(", ") || "write";
}

/** Line breaks become a sign, since the first line of a command may be its only harmless one. */
function short(text: string): string {
  const start = text.slice(0, 1000).trim();
  return excerpt(start.replace(/[\r\n]+/g, " ⏎ ")) ?? "";
}

const shown = (path: string, { checkout }: Policy): string =>
  pathWithin(checkout, resolve(checkout, path)) || resolve(checkout, path);
