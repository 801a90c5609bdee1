import {
  BRAKES,
  type Brake,
  type BrakeStatus,
  type Brakes,
  brakeStatus,
  CAPS,
  inMemory,
  liftBrakes,
  onDisk,
  prepareDecisions,
  setBrakes,
  turnOffBrakes,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import { amountOf } from "../../shell/arguments/amount.ts";
import type { Handler, Input, Outcome } from "../../shell/arguments/command.ts";
import { UsageError, unknownChoice } from "../../shell/arguments/usage-error.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { liftLines, statusLines } from "./view.ts";

const statusOf = (input: Input) => brakeStatus(projectFolder(input));

const showing = (status: BrakeStatus): Outcome => ({ json: status, text: (screen) => statusLines(status, screen) });

function brakesIn(input: Input): Brakes {
  const caps = CAPS.flatMap((cap) => {
    const usd = amountOf(input, `${cap}-usd`);
    return usd === undefined ? [] : [[cap, usd] as const];
  });
  if (caps.length === 0 && !input.has("returns"))
    throw new UsageError("Name a brake: --returns, --run-usd N, --session-usd N or --day-usd N.");
  return { ...(input.has("returns") && { returns: true }), ...Object.fromEntries(caps) };
}

function brakeNamed(word: string): Brake {
  const brake = BRAKES.find((name) => name === word);
  if (brake) return brake;
  throw unknownChoice("brake", word, BRAKES);
}

export const statusCommand: Handler = async (input) => showing(await runOnDisk(statusOf(input)));

export const setCommand: Handler = async (input) => {
  const change = setBrakes(projectFolder(input), brakesIn(input));
  const status = Effect.tap(statusOf(input), ({ project }) => prepareDecisions(project));
  return showing(await runOnDisk(Effect.andThen(change, status)));
};

export const offCommand: Handler = async (input) => {
  const names = input.operands.length > 0 ? input.operands.map(brakeNamed) : BRAKES;
  // This runs apart from the status, so that the brakes go off even if the journal cannot be opened.
  const settings = await runEngine(turnOffBrakes(projectFolder(input), names));
  const stores = Object.keys(settings).length > 0 ? onDisk : inMemory;
  return showing(await runEngine(statusOf(input).pipe(Effect.provide(stores))));
};

export const liftCommand: Handler = async (input) => {
  const lifted = await runOnDisk(liftBrakes(projectFolder(input), input.operands[0]));
  return { json: { lifted }, text: (screen) => liftLines(lifted, screen) };
};
