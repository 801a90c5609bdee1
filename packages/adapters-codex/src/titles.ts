// Codex keeps the names of threads in one file, apart from their rollouts. A rename adds a line.
import { asText, asTime, excerpt, type Host, type JsonlFormat } from "@escouade/engine/adapter";
import { threadsOnDisk } from "./folders.ts";

export function titlesFormat(host: Host): JsonlFormat<null> {
  let threads: ReadonlySet<string> | undefined;
  return {
    start: () => null,
    record(record, _, report, line) {
      const id = asText(record.id);
      if (id === undefined) return report.lose("unknown", line, asText(record.type));
      threads ??= threadsOnDisk(host);
      const title = threads.has(id) ? excerpt(asText(record.thread_name)) : undefined;
      const at = asTime(record.updated_at) ?? null;
      if (title)
        report.observe(id, { type: "session-titled", key: `${id}:${at ?? line}`, at, line, title, by: "harness" });
    },
  };
}
