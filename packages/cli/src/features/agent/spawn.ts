import { handoffTask } from "@escouade/engine/core";
import {
  membersOfFile,
  patternMembers,
  patternsAround,
  type Recruit,
  spawnAgents,
  type Terms,
} from "@escouade/engine/runtime";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Handler, Input, Outcome } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { asCaller } from "../../shell/caller.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { readInput } from "../../shell/standard-input.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { documentOf, patternsView, spawningView } from "./view.ts";

const termsOf = (input: Input): Terms => ({
  harness: input.value("harness"),
  model: input.value("model"),
  owns: input.values("owns"),
  shell: input.has("shell"),
  maxUsd: amountOf(input, "max-usd"),
  maxMinutes: amountOf(input, "max-minutes"),
  silenceMinutes: amountOf(input, "silence-minutes"),
  resume: input.has("resume"),
});

async function spawn(input: Input, members: readonly Recruit[], isTeam = false): Promise<Outcome> {
  const terms = termsOf(input);
  const spawning = await asCaller(input, (caller) => spawnAgents(caller, { members, isTeam }, terms));
  return {
    json: documentOf(spawning),
    text: () => spawningView(spawning, screenOf(process.stdout, process.env)),
    warnings: spawning.caveats,
  };
}

export const spawnCommand: Handler = async (input) => {
  const [given = ""] = input.operands;
  return spawn(input, [{ role: input.value("role"), task: given === "-" ? await readInput() : given }]);
};

export const handoffCommand: Handler = async (input) => {
  const done = input.value("done");
  const remaining = input.value("remaining");
  if (done === undefined || remaining === undefined) throw new UsageError("Give both --done and --remaining.");
  return spawn(input, [{ role: "handoff", task: handoffTask(done, remaining, input.value("context")) }]);
};

function inputsOf(input: Input): Record<string, string | string[]> {
  const inputs = new Map<string, string | string[]>();
  for (const setting of input.values("set")) {
    const [, name, value] = /^([^=]+)=([^]*)$/.exec(setting) ?? [];
    if (name === undefined || value === undefined) throw new UsageError(`--set takes NAME=VALUE, not "${setting}".`);
    const before = inputs.get(name);
    inputs.set(name, before === undefined ? value : [before, value].flat());
  }
  return Object.fromEntries(inputs);
}

async function membersOf(input: Input, team: string): Promise<readonly Recruit[]> {
  const inputs = inputsOf(input);
  if (team === "-") return runEngine(membersOfFile("standard input", inputs, await readInput()));
  return runEngine(
    /[./\\]/.test(team) ? membersOfFile(team, inputs) : patternMembers(projectFolder(input), team, inputs),
  );
}

export const teamCommand: Handler = async (input) =>
  spawn(input, await membersOf(input, input.operands[0] ?? ""), true);

export const patternsCommand: Handler = async (input) => {
  const { patterns, warnings } = await runEngine(patternsAround(projectFolder(input)));
  return {
    json: { patterns, warnings },
    text: () => patternsView(patterns, screenOf(process.stdout, process.env)),
    warnings,
  };
};
