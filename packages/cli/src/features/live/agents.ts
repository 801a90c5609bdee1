import { type BoardRequest, lookOnce } from "@escouade/engine/runtime";
import { audienceOf } from "../../shell/arguments/audience.ts";
import type { Handler, Input } from "../../shell/arguments/command.ts";
import { allAdapters, projectFolder } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import type { Setting } from "../../shell/views/setting.ts";
import { agentsView } from "./view.ts";

export const boardRequest = (input: Input): BoardRequest => ({
  folder: projectFolder(input),
  all: input.has("all"),
  audience: audienceOf(input),
});

export const boardSetting = async (): Promise<Setting> => ({
  screen: screenOf(process.stdout, process.env),
  home: thisHost().home,
  labels: new Map((await allAdapters()).map(({ harness, label }) => [harness, label])),
});

export const agentsCommand: Handler = async (input) => {
  const request = boardRequest(input);
  const { board, project } = await runOnDisk(lookOnce(request));
  const setting = await boardSetting();
  return {
    json: board,
    text: () => agentsView({ board, project: request.all ? undefined : project }, setting),
    warnings: board.warnings,
  };
};
