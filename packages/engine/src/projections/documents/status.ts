export const STATUSES = [
  "starting",
  "working",
  "waiting",
  "idle",
  "stalled",
  "done",
  "failed",
  "canceled",
  "retired",
] as const;

export type Status = (typeof STATUSES)[number];
