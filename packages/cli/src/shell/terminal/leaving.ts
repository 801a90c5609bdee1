import { Effect } from "effect";

/** Ends when the person, the terminal or the reader of a pipe has gone. */
export const untilLeft = Effect.callback<void>((resume) => {
  const leave = (): void => resume(Effect.void);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, leave);
  process.stdout.once("error", leave);
});
