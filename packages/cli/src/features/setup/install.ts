// `install` and `uninstall`: plan, show, ask, apply.

import { existsSync } from "node:fs";
import {
  applySetup,
  changesIn,
  hasSetup,
  Installation,
  isPresent,
  planSetup,
  type SetupAdapter,
  type SetupRequest,
  TOOL_CHOICES,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import { type Handler, type Input, listedIn, type Outcome } from "../../shell/arguments/command.ts";
import { UsageError, unknownChoice } from "../../shell/arguments/usage-error.ts";
import { installation } from "../../shell/engine.ts";
import { thisProgram } from "../../shell/program.ts";
import { canAsk, confirm } from "../../shell/terminal/confirm.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { changeLines, outcomeLines, setupDocument } from "./install-view.ts";

type Direction = SetupRequest["direction"];

function chosen(
  direction: Direction,
  names: readonly string[],
  { adapters, host }: Installation["Service"],
): SetupAdapter[] {
  const all = adapters.filter(hasSetup);
  const known = all.map(({ harness }) => harness);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownChoice("harness", unknown, known);
  if (names.length > 0) return all.filter(({ harness }) => names.includes(harness));
  const found = direction === "install" ? all.filter((adapter) => isPresent(adapter, host)) : all;
  if (found.length === 0) throw new Error(`No harness was found. To set one up anyway, name it: ${known.join(", ")}.`);
  return found;
}

function toolsOf(input: Input): SetupRequest["tools"] {
  if (!input.has("tools")) return undefined;
  const asked = listedIn(input, "tools").toSorted().join(",");
  const choice = TOOL_CHOICES.find((one) => one === asked);
  if (!choice) throw new UsageError(`--tools takes any of ${TOOL_CHOICES[0]}, or read alone, and not "${asked}".`);
  return choice;
}

async function setUp(direction: Direction, input: Input): Promise<Outcome> {
  const installed = await installation();
  const { host, dataFolder } = installed;
  const run = <Result>(program: Effect.Effect<Result, Error, Installation>): Promise<Result> =>
    Effect.runPromise(Effect.provideService(program, Installation, installed));
  const request = {
    direction,
    adapters: chosen(direction, input.operands, installed),
    program: thisProgram(),
    tools: toolsOf(input),
  };
  const keptFolder = direction === "uninstall" && existsSync(dataFolder) ? dataFolder : undefined;

  const proposed = await run(planSetup(request));
  const isNeeded = changesIn(proposed).some(({ action }) => action !== "keep");
  const asks = isNeeded && !input.has("yes") && canAsk();
  const preview = () => changeLines(setupDocument(proposed, false), host.home, screenOf(process.stderr, host.env));
  const applies = isNeeded && (asks ? await confirm(preview(), "Make these changes?") : input.has("yes"));
  const isDeclined = isNeeded && !applies;

  const plan = applies ? await run(applySetup(request)) : proposed;
  const left = direction === "uninstall" && !isDeclined ? { dataFolder: keptFolder } : undefined;
  const document = setupDocument(plan, applies, left);
  const warnings = [...(installed.warnings ?? []), ...changesIn(plan).flatMap(({ warning }) => warning ?? [])];
  if (direction === "install" && /[\\/](?:_npx|dlx)[\\/]/.test(request.program.script))
    warnings.push(
      "Escouade runs from a temporary copy, and the hooks stop when that goes. Install it with `npm install -g`.",
    );
  return {
    json: { ...document, warnings },
    text: (screen) => [
      ...(asks ? [] : changeLines(document, host.home, screen)),
      ...(isDeclined
        ? [asks ? "Nothing was changed." : "Nothing was changed. Add --yes to make these changes."]
        : outcomeLines(direction, document, host.home, screen)),
    ],
    warnings,
    failed: isDeclined,
  };
}

export const installCommand: Handler = (input) => setUp("install", input);
export const uninstallCommand: Handler = (input) => setUp("uninstall", input);
