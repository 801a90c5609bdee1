// Where asking for a start time means running a program, a child is identified by the span in which it was started.
import type { ProcessTable } from "./system.ts";

/** `ps` rounds down to seconds, and may do so twice. A pid does not come round again in so short a time. */
const SLACK_MS = 2000;

export const identityByStartTime: Pick<ProcessTable, "identityOf" | "hasIdentity"> = {
  identityOf: (_pid, since) => `${since}-${Date.now()}`,
  hasIdentity({ startedAt }, identity) {
    const [from, to] = identity.split("-");
    return startedAt >= Number(from) - SLACK_MS && startedAt <= Number(to) + SLACK_MS;
  },
};
