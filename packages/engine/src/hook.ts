// The engine as a hook needs it. A harness waits for every hook, so nothing here loads more than Node.

export { PidFile } from "./base/process/pid-file.ts";
export { plansAround } from "./control/team-reports/plans-around.ts";
export { type Mail, Mailbox } from "./control/wake-ups/mailbox.ts";
export { asWakeUp } from "./harness/kit/waking.ts";
export {
  type BrakeAttempt,
  type BrakeVerdict,
  movesOf,
  needsDecision,
  refusalsOf,
} from "./live/brake-state/attempt.ts";
export { lastLapse, noteLapse } from "./live/brake-state/lapse.ts";
export { brakedAround, readBrakeSettings } from "./live/brake-state/settings.ts";
export { TAMPERING, tampersWithBrakes } from "./live/brakes/tampering.ts";
export { hasOwnHooks } from "./live/hook/own-hooks.ts";
export { endsWork, PendingCatchUp } from "./live/hook/pending-catch-up.ts";
export { CHECK_REPORT, LISTEN, WOKEN_STATUS } from "./store/harness-setup/launcher.ts";
export { appendToSpool, factsOfHook, type SpooledFact } from "./store/ingest/spool.ts";
export { dataFolderOf } from "./store/installation/data-folder.ts";
