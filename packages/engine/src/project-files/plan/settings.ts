// How a plan is to be run: its gates, its retries and Escouade's own settings.

import type { YamlPath } from "../../base/files/yaml-file.ts";
import { asObject, type JsonObject } from "../../base/json.ts";
import type { Plan, QualityGate, Workshop } from "../../domain/plan/plan.ts";
import { FAILURE_TYPES, type FailureType } from "../../domain/plan/report.ts";
import { fileReader } from "./files.ts";
import { fieldsOf, isYes, listOf, numberOf, type PlanIssues, textOf, wordOf } from "./raw-plan.ts";

const SETTINGS = ["setup", "copy", "lockfiles", "repos", "check_minutes"];
const USUAL_RETRIES: Partial<Record<FailureType, number>> = { transient: 2 };

/** A list of commands stops at the first that fails. */
export const commandOf = (value: unknown): string | null =>
  listOf(value)
    .flatMap((one) => wordOf(one) ?? [])
    .join(" && ") || null;

const LEADING_CD = /^cd +(["']?)(\/[^"'\s;&|$`]*)\1 *&& */;

/** Removes a leading `cd` to the checkout, since a test run there would pass whatever the agents did. */
export function inWorktree(
  command: string,
  isOwn: (folder: string) => boolean,
  at: YamlPath,
  issues: PlanIssues,
): string {
  const [start = "", , target = ""] = LEADING_CD.exec(command) ?? [];
  const names = target.split("/");
  const depth = names.findIndex((_, index) => index > 0 && isOwn(names.slice(0, index + 1).join("/")));
  const inside = names.filter((name, index) => index > depth && name !== "").join("/");
  const moved = depth < 0 ? command : (inside && `cd ${inside} && `) + command.slice(start.length);
  const away = /(?:^|[\s;&(])cd +["']?([/~][^"'\s;&|)]*)/.exec(moved)?.[1];
  if (away) issues.warn(at, `A command goes to ${away}, so it will not see the agents' work. Take the \`cd\` out.`);
  return moved;
}

export function gatesFrom(fields: JsonObject, issues: PlanIssues): QualityGate[] {
  const isList = Array.isArray(fields.quality_gates);
  return listOf(isList ? fields.quality_gates : fieldsOf(fields.quality_gates).gates).flatMap((value, index) => {
    const gate = fieldsOf(value);
    const at = ["quality_gates", ...(isList ? [] : ["gates"]), index];
    const command = commandOf(typeof value === "string" ? value : gate.command);
    if (command === null) {
      issues.warn(at, "A quality gate has no command, and is left out.");
      return [];
    }
    const when = textOf(gate.timing)?.toLowerCase().replace(/[_ ]/, "-");
    const timing = when === "pre-merge" || when === "post-merge" ? when : null;
    if (when && !timing) issues.warn(at, `A gate's timing is pre-merge or post-merge, so "${when}" is ignored.`);
    const required = !/^(?:false|no|n|off|optional)\b/i.test(textOf(gate.required) ?? "");
    const type = wordOf(gate.type) ?? "custom";
    return { type, command, required, timing, fixes: isYes(gate.fix), repo: wordOf(gate.repo) };
  });
}

export function retriesFrom(fields: JsonObject): Plan["retries"] {
  return FAILURE_TYPES.flatMap((type) => {
    const value = fieldsOf(fields.reactions)[type];
    if (value === undefined) return [];
    const reaction = fieldsOf(value);
    const action = textOf(typeof value === "string" ? value : reaction.action) ?? "retry";
    if (!/^(?:retry|send.fix.prompt)$/i.test(action)) return [{ type, times: 0 }];
    // The first attempt counts, and 0 stands for the usual number.
    const attempts = Math.floor(numberOf(reaction.max_attempts) ?? 0);
    return [{ type, times: attempts > 0 ? attempts - 1 : (USUAL_RETRIES[type] ?? 1) }];
  });
}

export function workshopFrom(fields: JsonObject, issues: PlanIssues): Workshop {
  const own = fieldsOf(fields.escouade);
  const refuse = (key: string, message: string): void => issues.refuse("settings", ["escouade", key], message);
  const entriesOf = (key: string, example: string): [string, unknown][] => {
    if (own[key] !== undefined && !asObject(own[key])) refuse(key, `Write \`${key}\` as \`${key}: { ${example} }\`.`);
    return Object.entries(fieldsOf(own[key]));
  };
  for (const key of Object.keys(own).filter((one) => !SETTINGS.includes(one)))
    refuse(key, `There is no setting "${key}". Use one of ${SETTINGS.join(", ")}.`);
  const checkMinutes = numberOf(own.check_minutes) || null;
  if (own.check_minutes !== undefined && checkMinutes === null)
    refuse("check_minutes", `\`check_minutes\` is a number above 0, not "${textOf(own.check_minutes)}".`);
  const readFiles = fileReader([], undefined, issues);
  const lockfiles = entriesOf("lockfiles", "NAME: COMMAND").map(([name, command]) => [name, commandOf(command) ?? ""]);
  const repos = entriesOf("repos", "NAME: { path: FOLDER }").map(([name, value]) => {
    const { path, test_command } = typeof value === "string" ? { path: value, test_command: null } : fieldsOf(value);
    return [name, { path: wordOf(path), testCommand: commandOf(test_command) }];
  });
  const copied = listOf(own.copy).flatMap((one, at) => readFiles(one, null, ["escouade", "copy", at]));
  return {
    setup: commandOf(own.setup),
    copy: copied.map(({ path }) => path),
    lockfiles: Object.fromEntries(lockfiles),
    repos: Object.fromEntries(repos),
    checkMinutes,
  };
}
