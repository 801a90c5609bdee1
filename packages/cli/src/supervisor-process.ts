// Started by the first command that needs it. What it prints goes to `supervisor.log` in the data folder.
import { Installation, onDisk, supervise } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { builtIn } from "./shell/engine.ts";
import { keepSmall } from "./shell/footprint.ts";
import { thisProgram } from "./shell/program.ts";

keepSmall();
const signalled = Effect.callback<void>((resume) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resume(Effect.void));
});

void Effect.raceFirst(supervise(thisProgram()), signalled).pipe(
  Effect.provide(onDisk),
  Effect.provideService(Installation, builtIn()),
  Effect.catchCause(Effect.logError),
  Effect.runPromise,
);
