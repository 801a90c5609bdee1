// One consistent look at the team's database, through which nothing can be written.
import { Effect } from "effect";
import { FORMAT, formatOf } from "../database/format.ts";
import { connect, type Server } from "../database/server.ts";

const checkReadable = Effect.fnUntraced(function* (server: Server) {
  const format = yield* formatOf(server);
  if (format === 0) return yield* server.refusal("nobody has synced to it yet. Run `escouade sync`");
  if (format < FORMAT) return yield* server.refusal("its tables are an older Escouade's. Run `escouade sync`");
});

/** JIT is off, since compiling a query would take the server longer than running it. */
const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL search_path = escouade_data; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'`;

export const reading = <Result, Failure, Needs>(read: (server: Server) => Effect.Effect<Result, Failure, Needs>) =>
  Effect.gen(function* () {
    const server = yield* connect;
    yield* server.all(BEGIN);
    yield* checkReadable(server);
    // Anyone who can write to the database can put anything in a row.
    return yield* Effect.catchDefect(read(server), (error) =>
      Effect.fail(server.refusal(`a row is not as Escouade wrote it (${String(error)})`)),
    );
  }).pipe(Effect.scoped);
