// A connection to the team's database.
import { Effect } from "effect";
import { Client } from "pg";
import { reasonWithPath } from "../../base/errors.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { SyncError, syncErrorOf } from "./errors.ts";
import { inClear, isThisMachine, withTls } from "./tls.ts";
import { SYNC_VARIABLE, syncUrlOf } from "./url.ts";

const CONNECT_MS = 10_000;
const ANSWER_MS = 180_000;

/** An `@` past the host is what is left of a password with a sign in it, which would then be taken for a name. */
const URL_FORM = /^postgres(?:ql)?:\/\/[^/?#]*(?:[/?][^@#]*)?$/i;

export interface Server {
  /** The host, the port and the database, with no password. */
  readonly name: string;
  /** The caller states the shape of the rows that its query gives. */
  all<Row>(sql: string, ...values: readonly unknown[]): Effect.Effect<Row[], SyncError>;
  refusal(reason: string): SyncError;
}

/** Makes a client that has not connected yet. */
export function clientFor(url: string, isPlain = false): Client {
  const where = `The URL in ${SYNC_VARIABLE}, or in \`sync:\` of config.yml,`;
  const malformed = new SyncError({
    message: `${where} is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE. In a password, write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25.`,
  });
  if (!URL_FORM.test(url)) throw malformed;
  try {
    // Only the driver knows the host, which may also come from the query or from PGHOST.
    const isRemote = !isThisMachine(new Client({ connectionString: inClear(url) }).host);
    return new Client({
      connectionString: isPlain && !isRemote ? inClear(url) : withTls(url, isRemote, process.env.PGSSLMODE),
      application_name: "escouade",
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: ANSWER_MS,
      keepAlive: true,
    });
  } catch (error) {
    if (error instanceof TypeError || error instanceof URIError) throw malformed;
    throw new SyncError({
      message: `${where} cannot be used. Check its sslmode and its certificates: ${reasonWithPath(error)}.`,
    });
  }
}

/** Connects without the driver's warning that its next version will no longer read ~/.pgpass. */
async function quietly(client: Client): Promise<void> {
  const isLoud = !Reflect.get(process, "noDeprecation");
  if (isLoud) Reflect.set(process, "noDeprecation", true);
  await client.connect().finally(() => isLoud && Reflect.set(process, "noDeprecation", false));
}

const open = Effect.fnUntraced(function* (url: string, isPlain: boolean) {
  const client = yield* Effect.acquireRelease(
    Effect.try({ try: () => clientFor(url, isPlain), catch: (error) => error as SyncError }),
    (one) =>
      Effect.promise(() => one.end()).pipe(
        // A server that has gone silent never says goodbye.
        Effect.timeoutOption(1000),
        Effect.andThen(Effect.sync(() => one.connection.stream.destroy())),
      ),
  );
  // A connection that breaks while idle fails the next query.
  client.on("error", () => {});
  const name = `${client.host}:${client.port}/${client.database ?? ""}`;
  const attempt = <Result>(act: () => Promise<Result>) =>
    Effect.tryPromise({
      try: act,
      catch: (error) => syncErrorOf(name, error, typeof client.password === "string" ? client.password : ""),
    });
  yield* attempt(() => quietly(client));
  const server: Server = {
    name,
    all: <Row>(sql: string, ...values: readonly unknown[]) =>
      attempt(async () => (await client.query(sql, [...values])).rows as Row[]),
    refusal: (reason) => new SyncError({ message: `Cannot use the team's database ${name}: ${reason}.` }),
  };
  return server;
});

/** Opens a connection that lasts as long as the scope. */
export const connect = Effect.gen(function* () {
  const url = syncUrlOf(yield* loadConfig, (yield* Installation).host.env);
  if (url === undefined)
    return yield* new SyncError({
      message: `No team's database is set. Put \`sync: postgres://USER@HOST/DATABASE\` in config.yml, or that URL in ${SYNC_VARIABLE}.`,
    });
  const mayBePlain = ({ kind }: SyncError): boolean => kind === "no TLS" && /[?&]sslmode=(?:prefer|allow)/.test(url);
  return yield* Effect.catchIf(open(url, false), mayBePlain, () => open(url, true));
});
