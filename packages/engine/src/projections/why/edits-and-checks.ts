// A session's edits and what may have checked them, reduced to what decides whether a last edit was checked.

import { groupBy } from "../../base/collections.ts";
import { isCheck } from "../../harness/kit/operations.ts";
import type { Evidence } from "../documents/finding.ts";
import { shownPath, type Trace } from "../postmortem/trace.ts";
import { callsOf, LOOKS, programsOf, type ToolCall } from "./calls.ts";
import type { Thread } from "./incident.ts";

export interface EditOrCheck {
  readonly kind: "edit" | "passed" | "failed" | "unknown";
  /** The file, the program or the sub-agent. */
  readonly name: string;
  readonly stay: string;
  readonly turn: string;
  readonly evidence: Evidence;
}

/** Files that need no check: prose, pictures, data, and status, lock and settings files. */
const NO_CODE =
  /\.(?:mdx?|markdown|txt|rst|adoc|log|svg|png|jpe?g|gif|ico|[ct]sv|json[cl5]?|ya?ml|toml|ini|cfg|conf|properties|plist|lock[b]?|sum|example|sample)$|[.-]config\.\w+$|(?:^|\/)(?:\.[^/]*|[A-Z_-]+)$/;
const REVIEWS = /review|check|verif|test|valid|audit/i;
const TRIES_IT_OUT = /browser|playwright|puppeteer|chrome|screenshot|preview|diagnostic|lsp|test|lint|build/i;
/** These programs check nothing, and nor do those in `LOOKS`. Any other program may. */
const INERT = /^(?:git|gh|glab|mkdir|rm|mv|cp|touch|chmod|sleep|open)(?: |$)/;
/** A pipe into one of these programs hides the exit code of the command before it. */
const FILTERS = /^(?:head|tail|tee|grep|rg|sed|awk|wc|sort|cat|jq|echo)$/;
/** A commit that takes this long ran a hook. */
const HOOK_MS = 3000;

/** `path` is as a stay shows it. */
export function needsCheck(trace: Trace, path: string): boolean {
  const isElsewhere = trace.folder !== null && /^(?:\/|[a-z]:)/i.test(path);
  return !isElsewhere && !NO_CODE.test(path) && !trace.isStateFile(path);
}

function verdictOn(call: ToolCall): Pick<EditOrCheck, "kind" | "name"> | undefined {
  const { start, end, operations } = call;
  if (end.fact.outcome === "denied") return undefined;
  if (!start.fingerprint && operations.length === 0)
    return TRIES_IT_OUT.test(start.tool) ? { kind: "unknown", name: start.tool } : undefined;
  const programs = programsOf(call);
  const others = programs.filter((program) => !LOOKS.test(program) && !INERT.test(program));
  const checks = others.filter(isCheck);
  const name = checks.join("; ") || others[0];
  if (checks.length > 0 || operations.includes("check")) {
    const isOk = end.fact.outcome === "ok";
    // The exit code is the whole line's, so it may not be the check's.
    const isClear = isOk ? !programs.some((program) => FILTERS.test(program)) : checks.length === programs.length;
    return { kind: !isClear ? "unknown" : isOk ? "passed" : "failed", name: name ?? "a command" };
  }
  if (name !== undefined || (start.fingerprint && programs.length === 0))
    return { kind: "unknown", name: name ?? "a command" };
  if (operations.some((one) => one === "push" || one === "open-pull-request" || one === "read-ci"))
    return { kind: "unknown", name: "a push" };
  const tookMs = (end.fact.at ?? 0) - (start.at ?? 0);
  return operations.includes("commit") && tookMs >= HOOK_MS ? { kind: "unknown", name: "a commit's hook" } : undefined;
}

/** For each stay of a turn, in order: its last edit, and the last check of each kind and name after it. */
export function lastChecksOf(thread: Thread, recorded: ReadonlySet<string>): EditOrCheck[] {
  const { trace, moments } = thread;
  const calls = callsOf(thread);
  let next = calls.next();
  const tails = new Map<string, Map<string, EditOrCheck>>();
  for (const [index, { fact, stay, turn }] of moments.entries()) {
    const note = (kind: EditOrCheck["kind"], name: string, what: string): void => {
      const tail = (kind !== "edit" && tails.get(`${stay} ${turn}`)) || new Map<string, EditOrCheck>();
      tail.delete(`${kind} ${name}`);
      tails.set(
        `${stay} ${turn}`,
        tail.set(`${kind} ${name}`, { kind, name, stay, turn, evidence: trace.evidence(fact, what) }),
      );
    };
    if (fact.type === "file-written") {
      const path = shownPath(trace, fact.path);
      if (needsCheck(trace, path)) note("edit", path, `It wrote ${path}.`);
    } else if (fact.type === "subagent-launched") {
      const role = fact.role ?? "a sub-agent";
      if (REVIEWS.test(role) || !recorded.has(fact.role ?? "sub-agent")) note("unknown", role, `It launched ${role}.`);
    } else if (fact.type === "tool-ended" && !next.done && next.value.index === index) {
      const verdict = verdictOn(next.value);
      next = calls.next();
      if (verdict) note(verdict.kind, verdict.name, fact.error ?? `It ran \`${verdict.name}\`.`);
    }
  }
  return [...tails.values()].flatMap((tail) => [...tail.values()]);
}

/** Sub-agents work beside their parent, so only their times give the order. */
export const inOrder = (trail: readonly EditOrCheck[]): EditOrCheck[] =>
  trail.every(({ evidence }) => evidence.at !== null)
    ? trail.toSorted((one, other) => (one.evidence.at ?? 0) - (other.evidence.at ?? 0))
    : [...groupBy(trail, ({ turn }) => turn).values()].flat();
