// Codex keeps the names of threads in one file, apart from their rollouts. A rename adds a line.
import { asText, asTime, excerpt, type JsonlFormat } from "@escouade/engine/adapter";

export const titlesFormat: JsonlFormat<null> = {
  start: () => null,
  record(record, _, report, line) {
    const id = asText(record.id);
    if (id === undefined) return report.lose("unknown", line, asText(record.type));
    const title = excerpt(asText(record.thread_name));
    const at = asTime(record.updated_at) ?? null;
    if (title)
      report.observe(id, { type: "session-titled", key: `${id}:${at ?? line}`, at, line, title, by: "harness" });
  },
};
