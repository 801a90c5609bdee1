// The records around the conversation that hold a fact.

import { asCount, asObject, asText, excerpt, fingerprint, type JsonObject } from "@escouade/engine/adapter";
import { endByNotice } from "./background.ts";
import { endTurn, promptText, readNotice } from "./prompt.ts";
import { readQueuedPrompt } from "./queue.ts";
import { type Line, placeOf } from "./state.ts";
import { SIDE_REQUEST } from "./subagent.ts";
import { requestOf } from "./usage.ts";

export function readSystem(record: JsonObject, line: Line): void {
  const place = placeOf(line);
  if (record.subtype === "turn_duration") {
    // Older versions leave `stop_reason` null, and this is then the only mark of a turn's end.
    if (line.state.turnIsOpen) endTurn(line, line.key, "done");
  } else if (record.subtype === "compact_boundary") {
    const details = asObject(record.compactMetadata);
    const trigger = details?.trigger === "manual" || details?.trigger === "auto" ? details.trigger : undefined;
    line.observe({ type: "context-compacted", ...place, trigger, tokensBefore: asCount(details?.preTokens) });
  } else if (record.subtype === "api_error") {
    const error = asObject(record.error);
    const kind = asObject(asObject(error?.error)?.error)?.type;
    line.observe({ type: "request-failed", ...place, status: asCount(error?.status), error: excerpt(asText(kind)) });
  } else if (record.subtype === "local_command") {
    line.state.undecided = null;
  }
}

export function readAttachment(record: JsonObject, line: Line): void {
  const attachment = asObject(record.attachment) ?? {};
  if (attachment.type === "queued_command") {
    // A notice that comes while the agent works joins the turn under way.
    const text = promptText(attachment.prompt);
    if (text.startsWith("<task-notification>")) {
      readNotice(text, line);
      endByNotice(text, line);
    } else readQueuedPrompt(text, line);
  }
  if (!line.agent?.startsWith(SIDE_REQUEST)) return;
  line.state.sideModel = asText(asObject(attachment.sent)?.model) ?? line.state.sideModel;
  const came = asObject(attachment.came);
  const usage = asObject(came?.usage);
  if (usage) line.observe(requestOf(line, line.key, asText(came?.model) ?? line.state.sideModel, usage));
}

export function readTitle(record: JsonObject, line: Line): void {
  const by = record.type === "custom-title" ? "person" : "harness";
  const title = excerpt(asText(record.customTitle) ?? asText(record.aiTitle));
  if (title === undefined) return;
  const mark = fingerprint(by + title);
  if (mark === line.state.title) return;
  line.state.title = mark;
  line.observe({ type: "session-titled", key: `${line.session}:${line.line}`, at: null, line: line.line, title, by });
}
