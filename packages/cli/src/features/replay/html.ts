// The page as a file that needs no server.

import { readFileSync, writeFileSync } from "node:fs";
import { isMissing, reasonOf } from "@escouade/engine/adapter";
import { brokenRulesIn, printable, type SubjectPage } from "@escouade/engine/core";
import { type Replay, type ReplayRequest, statOf, withoutPaths } from "@escouade/engine/runtime";
import type { Input, Outcome } from "../../shell/arguments/command.ts";
import { thisHost } from "../../shell/host.ts";
import { bootOf, shellOf } from "../../shell/page-html.ts";

const PAGE_START =
  /^<!doctype html>\s+<html lang="en">\s+<head>\s+<meta charset="utf-8">\s+<meta http-equiv="Content-Security-Policy"/;

function isOwnPage(file: string): boolean {
  try {
    const html = readFileSync(file, "utf8");
    return PAGE_START.test(html) && html.includes('<script type="application/json" id="escouade">');
  } catch {
    return false;
  }
}

function fileOf(input: Input): string {
  const file = input.value("html") ?? "";
  const stats = statOf(file);
  // With FILE forgotten, the next word is the target, which may be a transcript.
  if (stats?.isFile() && stats.size > 0 && !isOwnPage(file))
    throw new Error(
      `--html would write over ${file}, which is not a page that Escouade wrote. Name another file, or delete that one first.`,
    );
  return file;
}

export async function writePage(
  input: Input,
  request: ReplayRequest,
  answer: (request: ReplayRequest) => Promise<Replay>,
): Promise<Outcome> {
  const file = fileOf(input);
  const { postmortem, page, harnesses } = await answer({ ...request, by: "day", withPage: true });
  const boot = { ...bootOf(harnesses, input), saved: withoutPaths(page as SubjectPage, thisHost().home) };
  const { html } = shellOf(boot);
  try {
    writeFileSync(file, html);
  } catch (error) {
    const reason = isMissing(error) ? "its folder does not exist" : reasonOf(error);
    throw new Error(`Cannot write ${file}: ${reason}. Give --html a file in a folder of yours.`, { cause: error });
  }
  return {
    json: postmortem,
    text: () => [`Wrote ${printable(file)}`],
    warnings: postmortem.warnings,
    failed: input.has("check") && brokenRulesIn(postmortem.findings) > 0,
  };
}
