// What went wrong with the team's database, and the likely fix.
import { Data } from "effect";

export class SyncError extends Data.TaggedError("SyncError")<{
  readonly message: string;
  /** `overtaken`: another machine has sent some of the same history since this one asked. */
  readonly kind?: "overtaken" | "no TLS" | undefined;
}> {}

export const NEWER_FORMAT =
  "a newer Escouade has changed its tables. Upgrade Escouade. Until then this machine's facts wait in its journal";

const NO_TLS = /does not support SSL/;
const AWAY = "Check that the server runs, and the URL's host and port";
const CUT = "Try again once it is back: nothing is lost or counted twice";

/** Advice by SQLSTATE or system code, or by the driver's words where it gives no code. The first match counts. */
const ADVICE: readonly (readonly [code: RegExp, advice: string])[] = [
  [/^ES002/, "Try again: nothing is lost or counted twice"],
  [/^ES003/, "Put that role in the URL, or have an administrator change it in escouade_data.holders"],
  [/^ES004/, "Ask its owner to forget it"],
  [/^28P01|password must be/, "Check the URL's user and password, or give the password in PGPASSWORD"],
  [/^28000/, "Check the URL's user and sslmode against the server's pg_hba.conf"],
  [/^3D000/, "Create it with `createdb`, or correct the URL"],
  [
    /^42501|^25006/,
    "Connect to the primary server, as a role that owns the database or has the grants in docs/guides/sharing.md",
  ],
  [/^42P06/, "Another program has a schema of that name. Give Escouade a database of its own"],
  [/^22P05|^0A000/, "Escouade needs a database in UTF8, on PostgreSQL 13 or later"],
  [/^55P03|^57014/, "Another program holds its tables. Try again later"],
  [/^53/, "The server is short of disk, memory or connections. Try again once that is mended"],
  [/^57P0|^08|^ECONNRESET|^EPIPE|terminated unexpectedly|not queryable|read timeout/, CUT],
  [NO_TLS, "Check the URL's sslmode. Turn on TLS on the server, or allow clear text with sslmode=disable"],
  [/SSL|TLS|CERT|certificate/, "Check the URL's sslmode and sslrootcert"],
  [/^E[A-Z_]+ |timeout/, AWAY],
];

/** `secret` is taken out of the words, should the server or the driver repeat it. */
export function syncErrorOf(name: string, error: unknown, secret: string): SyncError {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  const said = cause instanceof Error ? cause.message : String(cause);
  const reason = /password must be/.test(said) ? "it asks for a password" : said.replace(/\.$/, "");
  const advice = ADVICE.find(([pattern]) => pattern.test(`${code} ${said}`))?.[1];
  const words = code === "ES001" ? NEWER_FORMAT : secret === "" ? reason : reason.replaceAll(secret, "***");
  const message = `Cannot use the team's database ${name}: ${words}.${advice ? ` ${advice}.` : ""}`;
  return new SyncError({ message, kind: code === "ES002" ? "overtaken" : NO_TLS.test(said) ? "no TLS" : undefined });
}
