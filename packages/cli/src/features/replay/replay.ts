import { resolve } from "node:path";
import { GROUPINGS, type Grouping, sessionSummaryOf } from "@escouade/engine/core";
import {
  listHistory,
  type Replay,
  type ReplayRequest,
  replay,
  replayTranscript,
  statOf,
} from "@escouade/engine/runtime";
import { Effect } from "effect";
import { withDemoHome } from "../../demo/demo-home.ts";
import { audienceOf } from "../../shell/arguments/audience.ts";
import type { Handler, Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { windowOf } from "../../shell/arguments/when.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { Serialised } from "../../shell/terminal/json.ts";
import type { Setting } from "../../shell/views/setting.ts";
import { everyoneAsked } from "./everyone.ts";
import { asksQuestion, questionsOf } from "./questions.ts";
import { replayView } from "./views/replay.ts";
import { isShareKey } from "./views/shares.ts";

function groupingOf(text: string | undefined): Grouping | undefined {
  if (isShareKey(text)) return undefined;
  const grouping = GROUPINGS.find((known) => known === text);
  if (text !== undefined && !grouping)
    throw new UsageError(
      `--by takes one of ${GROUPINGS.join(", ")}, not "${text}". With --everyone, also person or machine.`,
    );
  return grouping;
}

const replayHistory = (request: ReplayRequest) => Effect.flatMap(listHistory, (listings) => replay(request, listings));

function answer(request: ReplayRequest, isDemo: boolean): Promise<Replay> {
  if (isDemo)
    return withDemoHome((home, folder) => runOnDisk(replayHistory({ ...request, folder }), { home, env: {} }));
  const { target = "" } = request;
  const stats = target === "last" || target === "" ? undefined : statOf(target);
  if (stats?.isFile()) return runEngine(replayTranscript(request, resolve(target)));
  const targetFolder = stats?.isDirectory() ? resolve(target) : undefined;
  return runOnDisk(replayHistory({ ...request, targetFolder }));
}

type View = (result: Replay, setting: Setting, withTurns: boolean) => string[];

async function viewFor(input: Input, by: Grouping | undefined): Promise<View> {
  if (input.has("csv")) {
    const { staysCsv, turnsCsv, workCsv } = await import("./views/csv.ts");
    return input.has("turns") ? turnsCsv : by ? workCsv : staysCsv;
  }
  if (input.has("markdown")) return (await import("./views/markdown.ts")).markdownOf;
  if (asksQuestion(input)) return (await import("./views/answers/answers.ts")).answersView;
  const asked = input.value("by");
  return (result, setting, withTurns) => replayView(result, isShareKey(asked) ? asked : by, setting, withTurns);
}

/** Turns tell which piece names a session or a turn, and which part of a timeline is rework. */
const needsTurns = (input: Input): boolean =>
  !input.has("json") && (input.operands.length > 0 || input.value("by") === "session");

export const replayCommand: Handler = async (input) => {
  const request: ReplayRequest = {
    folder: projectFolder(input),
    all: input.has("all"),
    audience: audienceOf(input),
    target: input.operands[0],
    window: windowOf({ since: input.value("since"), until: input.value("until") }, new Date()),
    by: groupingOf(input.value("by")),
    withTurns: input.has("turns") || needsTurns(input),
    withStayWork: input.has("csv") && !input.has("turns") && !input.has("by"),
    ...questionsOf(input, new Date()),
  };
  const isDemo = input.has("demo");
  // JSON and CSV have no place to say that the history is scripted.
  if (isDemo && (input.has("json") || input.has("csv"))) process.stderr.write("This history is scripted.\n");
  const ask = everyoneAsked(input) ?? ((asked: ReplayRequest) => answer(asked, isDemo));
  if (input.has("html")) return (await import("./html.ts")).writePage(input, request, ask);
  const result = await ask(request);
  const view = await viewFor(input, request.by);
  const setting = {
    home: thisHost().home,
    folder: input.value("project") === undefined ? request.folder : undefined,
    isDemo,
    isEveryone: input.has("everyone"),
    labels: new Map(result.harnesses.map(({ harness, label }) => [harness, label])),
  };
  return {
    json: new Serialised(() => result.json),
    text: (screen) => view(result, { ...setting, screen }, input.has("turns")),
    warnings: result.warnings,
    failed: input.has("check") && sessionSummaryOf(result.postmortem).brokenRules > 0,
  };
};
