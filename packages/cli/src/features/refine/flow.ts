// The steps that every `refine` command takes: print the task, get an answer, or drop what an answer changed.

import { reasonOf } from "@escouade/engine/core";
import {
  type AgentAnswer,
  answerIn,
  askAgent,
  MAX_ANSWER_BYTES,
  type Offer,
  offerFor,
  type Refiner,
  type RefineTask,
  readText,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Input, Outcome } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { asCaller } from "../../shell/caller.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { readInput } from "../../shell/standard-input.ts";
import { canAsk, confirm } from "../../shell/terminal/confirm.ts";
import { untilLeft } from "../../shell/terminal/leaving.ts";
import { differenceView, offerView, promptView } from "./view.ts";

const MODES = ["harness", "prompt", "from", "drop"] as const;
type Mode = (typeof MODES)[number];

const GOES_WITH: Readonly<Record<string, readonly Mode[]>> = {
  model: ["harness"],
  "max-usd": ["harness"],
  "dry-run": ["harness", "from"],
};

function modeOf(input: Input): Mode {
  const [mode, other] = MODES.filter((flag) => input.has(flag));
  if (mode === undefined) throw new UsageError("Give one of --harness H, --prompt, --from FILE and --drop.");
  if (other !== undefined) throw new UsageError(`Give either --${mode} or --${other}, not both.`);
  for (const [flag, modes] of Object.entries(GOES_WITH))
    if (input.has(flag) && !modes.includes(mode))
      throw new UsageError(`--${flag} goes with ${modes.map((one) => `--${one}`).join(" or ")}, not with --${mode}.`);
  return mode;
}

async function replyIn(path: string): Promise<string> {
  if (path === "-") return readInput();
  try {
    return readText(path, MAX_ANSWER_BYTES);
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${reasonOf(error)}. Name the file that holds the model's answer.`, {
      cause: error,
    });
  }
}

async function agree(input: Input, task: RefineTask, offer: Offer): Promise<void> {
  const lines = offerView(task, offer);
  if (input.has("yes")) return void process.stderr.write(`${lines.join("\n")}\n`);
  if (!canAsk()) throw new Error([...lines, "Nothing was sent. Add --yes to go ahead."].join("\n"));
  if (!(await confirm(lines, "Send it?"))) throw new Error("Nothing was sent.");
}

async function fromAgent(input: Input, { subject }: Refiner, task: RefineTask): Promise<AgentAnswer & Offer> {
  const terms = { harness: input.value("harness"), model: input.value("model"), maxUsd: amountOf(input, "max-usd") };
  const offer = await runOnDisk(offerFor(projectFolder(input), task, terms));
  await agree(input, task, offer);
  const stopped = Effect.andThen(untilLeft, Effect.fail(new Error("The agent was stopped. Nothing was changed.")));
  const answer = await asCaller(input, (caller) =>
    Effect.raceFirst(stopped, askAgent(caller, subject, task.prompt, offer)),
  );
  return { ...offer, ...answer };
}

async function take(input: Input, { subject }: Refiner, task: RefineTask, source: string | (AgentAnswer & Offer)) {
  const agent = typeof source === "string" ? null : source;
  const reply = typeof source === "string" ? source : source.reply;
  const { changes, refused, keep } = await runOnDisk(Effect.flatMap(answerIn(reply), (one) => task.check(one)));
  const kept = !input.has("dry-run");
  if (kept) await runOnDisk(keep);
  const warnings = agent ? [...agent.violations, ...agent.refusals, ...agent.warnings] : [];
  const sent = agent && {
    id: agent.id,
    harness: agent.harness,
    bytes: agent.bytes,
    estimatedUsd: agent.estimatedUsd,
    maxUsd: agent.maxUsd,
    costUsd: agent.costUsd,
  };
  return {
    json: { changes, refused, kept, agent: sent, warnings },
    text: () => differenceView(subject, { changes, refused }, kept, agent?.costUsd ?? null),
    warnings,
  } satisfies Outcome;
}

export async function refine(input: Input, refiner: Refiner): Promise<Outcome> {
  const mode = modeOf(input);
  const folder = projectFolder(input);
  if (mode === "drop") {
    const dropped = await runOnDisk(refiner.drop(folder));
    const line = dropped ? "Dropped the model's corrections. Your own still hold." : "No model's corrections to drop.";
    return { json: { dropped }, text: () => [line] };
  }
  const saved = mode === "from" ? await replyIn(input.value("from") ?? "") : undefined;
  const task = await runOnDisk(refiner.task(folder));
  const { prompt, files, cuts } = task;
  if (mode === "prompt") return { json: { prompt, files, cuts }, text: () => promptView(prompt), warnings: cuts };
  return take(input, refiner, task, saved ?? (await fromAgent(input, refiner, task)));
}
