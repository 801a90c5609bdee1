// A registry as a model keeps it by hand: a clean squad of three, which a test then spoils.
import { replayRegistry } from "../../src/history/observed-squad/registry/replay.ts";

export const lines = (...items) => items.map((item) => `- ${item}\n`).join("");
export const charter = (owns) =>
  `# A charter\n\n## File ownership\nOWN: ${owns}\nREAD: src/**\nDO NOT TOUCH: all else\n`;
export const roster = (...rows) =>
  `# Roster — csv-export\n\n| agentId | codename | archetype | model | charter | status |\n|---|---|---|---|---|---|\n${rows.map((row) => `| ${row} |\n`).join("")}`;

export const ROWS = [
  "agent_f1 | forge | forge | strong | charters/forge-v1.md | stopped",
  "agent_k9 | mason (v2, successor of agent_k4) | implementer | flash | charters/mason-v2.md | stopped",
  "agent_t1 | tiler | implementer | flash | charters/tiler-v1.md | stopped",
  "agent_k4 | mason (v1) | implementer | flash | charters/mason-v1.md | retired 2026-03-02 — rotated",
];
export const STAND_UP = [
  "09:00 lead — spawned forge (agent_f1)",
  "09:05 lead — spawned mason (agent_k4) and tiler (agent_t1)",
];
export const STRIKES = [
  "09:30 lead — state: mason strike 1/2 — streaming writer failed",
  "09:40 lead — state: mason strike 2/2 — streaming writer failed",
];
export const ROTATION = "09:50 lead — mason rotated to v2; successor agent_k9; peers notified";

export const CLEAN = {
  "mission.md": `# Mission: csv-export

## Objective
Orders can be exported.

## Exit criteria
- [x] npm test passes
- [x] The export is documented
`,
  "roster.md": roster(...ROWS),
  "tasks.md": `# Tasks

## Completed
- [x] **T1: Write the encoder** — owner: mason · done 10:20
- [x] **T2: Document it** — owner: tiler · done 09:45
- [x] **T3: Add retry logic** — owner: mason · done 10:25
`,
  "inbox.md": `# Inbox\n\n${lines("09:10 mason — starting T1", "09:52 mason — trying T1 again", "10:20 mason — T1 done")}`,
  "msg-log.md": `# Message tally\n\n${lines("09:20 tiler → agent_k4 — column names", "10:00 tiler → mason — docs are ready")}`,
  "log.md": `# Decision log\n\n${lines(...STAND_UP, ...STRIKES, ROTATION, "10:30 lead — dissolved")}`,
  "charters/forge-v1.md": "Write each charter with a line such as\nOWN: src/**\n",
  "charters/mason-v1.md": charter("src/csv/"),
  "charters/mason-v2.md": charter("src/csv/"),
  "charters/tiler-v1.md": charter("docs/*.md"),
  "AAR.md": "# After-action report — csv-export, 2026-03-02\n\n## Outcome\nDelivered.\n",
};

/** A file given as undefined is missing. */
export function heard(files, isArchived = false) {
  const present = new Map([...files].filter(([, text]) => text !== undefined));
  return replayRegistry(
    { folder: "/shop/.escouade", project: "/shop", isArchived, files: present, pathOf: String },
    "shop",
  );
}
