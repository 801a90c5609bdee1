// A project with a workflow and many finished runs, one to a session.
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { local } from "./measure.js";

const HOUR = 3_600_000;

function transcript(cwd, sessionId, start, doors) {
  let at = start;
  const line = (record) =>
    `${JSON.stringify({ ...record, uuid: randomUUID(), timestamp: new Date((at += 5000)).toISOString(), cwd, sessionId, gitBranch: "main" })}\n`;
  const usage = { input_tokens: 10, output_tokens: 100 };
  const reply = { role: "assistant", model: "claude-sonnet-4-5", content: "Done.", stop_reason: "end_turn", usage };
  return doors
    .map(([name, args = ""]) => {
      const content = `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`;
      return (
        line({ type: "user", message: { role: "user", content } }) +
        line({ type: "assistant", message: { ...reply, id: `msg_${randomUUID()}` } })
      );
    })
    .join("");
}

/** The runs are an hour apart, and the last is under way in the session whose id is returned. */
export function writeRuns(home, count) {
  const cwd = join(home, "shop");
  cpSync(local("../demo/home/shop"), cwd, { recursive: true });
  const folder = join(home, ".claude", "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"));
  mkdirSync(folder, { recursive: true });
  const ids = Array.from({ length: count }, () => randomUUID());
  for (const [index, id] of ids.entries()) {
    const doors = [["scope", `feature number ${index}`], ["design"], ["build"], ["check"]];
    writeFileSync(join(folder, `${id}.jsonl`), transcript(cwd, id, Date.now() - (count - index - 0.9) * HOUR, doors));
  }
  return { cwd, session: ids.at(-1) };
}
