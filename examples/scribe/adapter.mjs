// @ts-check
// An adapter for Scribe, an imaginary harness. docs/internals/extending.md walks through it.
import { basename, join } from "node:path";
import {
  asCount,
  asksQuestion,
  asObject,
  asText,
  asTime,
  callTimed,
  excerpt,
  findFiles,
  fingerprint,
  followJsonl,
  operationsDone,
  operationsOfCall,
  promptFacts,
  shellFacts,
} from "escouade/adapter";

/** @import { Adapter, JsonObject, Report } from "escouade/adapter" */

/** @type {Adapter} */
const scribe = {
  harness: "scribe",
  label: "Scribe",
  version: 1,
  abilities: {
    transcript: { step: true, subagent: true, cost: true, time: true },
    acp: { step: true, subagent: true, cost: "tokens per turn", time: true },
  },

  findHistory(host) {
    const logs = join(host.env.SCRIBE_HOME ?? join(host.home, ".scribe"), "logs");
    return { places: [logs], ...findFiles(logs, (name) => name.endsWith(".jsonl")) };
  },

  read(source, position) {
    const session = basename(source.path, ".jsonl");
    return followJsonl(source.path, position, {
      start: () => ({ model: /** @type {string | null} */ (null) }),
      record: (record, state, report, line) => readRecord(session, record, state, report, line),
    });
  },

  dialect: {
    meaningOf: ({ name, input }) =>
      name === "delegate" ? { action: { kind: "read" }, launches: { role: asText(input.role) } } : {},
  },

  findDefinitions: (_host, project) => [
    { path: join(project, ".scribe", "commands"), kind: "command", scope: "project" },
  ],
};

export default scribe;

/**
 * @param {string} session
 * @param {JsonObject} record
 * @param {{ model: string | null }} state Scribe names the model only when it changes.
 * @param {Report} report
 * @param {number} line
 */
function readRecord(session, record, state, report, line) {
  const key = asText(record.id);
  if (key === undefined) return report.lose("damaged", line);
  const place = { key, line, at: asTime(record.time) ?? null, agent: asText(record.helper) };
  const text = asText(record.text) ?? "";
  state.model = asText(record.model) ?? state.model;

  switch (record.kind) {
    case "start":
      return report.observe(session, { type: "session-seen", ...place, cwd: asText(record.folder) });

    case "prompt": {
      const prompt = fingerprint(text);
      report.observe(session, { type: "turn-started", ...place, origin: "person", prompt, ...promptFacts(text) });
      const name = asText(record.command);
      if (name) report.observe(session, { type: "command-invoked", ...place, name, args: excerpt(text), by: "person" });
      return;
    }

    case "reply": {
      // Scribe counts cached tokens inside the prompt's. Escouade's buckets never overlap.
      const usage = asObject(record.usage);
      const cacheRead = asCount(usage?.cached) ?? 0;
      const input = Math.max(0, (asCount(usage?.prompt) ?? 0) - cacheRead);
      const tokens = { input, output: asCount(usage?.reply) ?? 0, cacheRead, cacheWrite: 0 };
      if (usage) report.observe(session, { type: "request-made", ...place, model: state.model, tokens });
      if (record.last !== true) return;
      if (asksQuestion(text)) report.observe(session, { type: "question-asked", ...place });
      return report.observe(session, { type: "turn-ended", ...place, outcome: "done" });
    }

    case "write": {
      const path = asText(record.file);
      return path ? report.observe(session, { type: "file-written", ...place, path }) : report.lose("damaged", line);
    }

    case "run": {
      // Scribe writes a command once it has ended, with its output as the text.
      const [shell, failed] = [asText(record.shell), record.exit !== 0];
      report.observe(session, { type: "tool-called", ...place, tool: "run", ...shellFacts(shell) });
      for (const fact of callTimed(asCount(record.ms), place)) report.observe(session, fact);
      report.observe(session, { type: "tool-ended", ...place, outcome: failed ? "failed" : "ok" });
      const operations = operationsOfCall("run", {}, shell);
      for (const fact of operationsDone(operations, { ...place, failed, output: text })) report.observe(session, fact);
      return;
    }

    case "delegate":
      report.observe(session, { type: "subagent-launched", ...place, role: excerpt(asText(record.role)) });
      return report.observe(session, { type: "work-started", ...place, child: asText(record.to) });

    default:
      return report.lose("unknown", line, asText(record.kind));
  }
}
