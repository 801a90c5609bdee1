import { plural } from "@escouade/engine/core";
import { loadOtlp } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler, Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { jsonText } from "../../shell/terminal/json.ts";
import { untilLeft } from "../../shell/terminal/leaving.ts";
import { warn } from "../../shell/terminal/warn.ts";

/** Errors never repeat the URL, since it may hold a password. */
function urlOf(input: Input): URL {
  const url = URL.parse(input.value("otlp") ?? "");
  if (/%(?![\da-f]{2})/i.test(`${url?.username} ${url?.password}`))
    throw new UsageError("In the password of --otlp, write % as %25.");
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new UsageError("--otlp takes the URL of an OTLP/HTTP receiver, such as http://localhost:4318.");
}

const inWords = (spans: number, traces: number, collector: string): string =>
  spans === 0
    ? `There was nothing new for ${collector}.`
    : `Sent ${plural(spans, "span")} in ${plural(traces, "trace")} to ${collector}.`;

export const otlpCommand: Handler = async (input) => {
  if (input.has("private"))
    throw new UsageError("Private projects are never sent to a collector. Leave out --private.");
  if (input.operands.length > 0 || input.has("rescue"))
    throw new UsageError("--otlp takes no FILE and no --rescue, which are for an export as JSONL.");
  const request = { url: urlOf(input), folder: projectFolder(input), all: !input.has("project") };
  const { exportSpans, followSpans } = await loadOtlp();
  if (!input.has("follow")) {
    const sent = await runOnDisk(exportSpans(request));
    return { json: sent, text: () => [inWords(sent.spans, sent.traces, sent.collector)], warnings: sent.warnings };
  }

  let warned: readonly string[] = [];
  let isFirst = true;
  const following = followSpans(request, (news) => {
    const warnings = news instanceof Error ? [news.message] : news.warnings;
    warn(warnings.filter((one) => !warned.includes(one)));
    warned = warnings;
    if (news instanceof Error || (news.spans === 0 && !isFirst)) return;
    process.stdout.write(`${input.has("json") ? jsonText(news) : inWords(news.spans, news.traces, news.collector)}\n`);
    isFirst = false;
  });
  await runOnDisk(Effect.raceFirst(following, untilLeft));
  return { json: undefined, text: () => [] };
};
