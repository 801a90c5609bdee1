import { isAbsolute } from "node:path";
import { Result, Schema } from "effect";
import { type Mistake, YamlFile } from "../../base/files/yaml-file.ts";

/** Dollars per million tokens. */
const Price = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0));

const Override = Schema.Struct({
  input: Price,
  output: Price,
  cacheRead: Schema.optionalKey(Price),
  cacheWrite: Schema.optionalKey(Price),
  cacheWrite1h: Schema.optionalKey(Price),
  /** Dollars per thousand web searches. */
  searches: Schema.optionalKey(Price),
});
export type Override = typeof Override.Type;

const Folder = Schema.String.check(
  Schema.makeFilter((path) => isAbsolute(path) || /^~[\\/]/.test(path) || "Expected a folder's full path"),
);

const Positive = Schema.Finite.check(Schema.isGreaterThan(0));
const Patterns = Schema.Array(Schema.NonEmptyString);

const Agents = Schema.Struct({
  harness: Schema.optionalKey(Schema.NonEmptyString),
  atOnce: Schema.optionalKey(Schema.Int.check(Schema.isGreaterThan(0))),
  maxUsd: Schema.optionalKey(Positive),
  maxMinutes: Schema.optionalKey(Positive),
  silenceMinutes: Schema.optionalKey(Positive),
  graceSeconds: Schema.optionalKey(Positive),
  allow: Schema.optionalKey(Patterns),
  gates: Schema.optionalKey(Patterns),
});

const Program = Schema.NonEmptyString.check(
  Schema.makeFilter(
    (path) =>
      !/[\\/]/.test(path) || isAbsolute(path) || /^~[\\/]/.test(path) || "Expected a program's name or full path",
  ),
);

const Harness = Schema.Struct({
  command: Schema.TupleWithRest(Schema.Tuple([Program]), [Schema.String]),
  env: Schema.optionalKey(Schema.Record(Schema.String, Schema.String)),
});

/** A harness's name is also that of a folder. */
const Harnesses = Schema.Record(Schema.String, Harness).check(
  Schema.makeFilter((entries) => {
    const name = Object.keys(entries).find((one) => !/^[a-z][a-z\d-]{0,39}$/.test(one));
    return name === undefined || `Expected a name in lower-case letters, digits and hyphens, got "${name}"`;
  }),
);

/** The URL may hold a password, so no message repeats it. */
const Url = Schema.declare((value): value is string => typeof value === "string", {
  message: "Expected a URL such as postgres://USER@HOST/DATABASE",
});

const Sharing = Schema.Struct({
  person: Schema.optionalKey(Schema.NonEmptyString),
  machine: Schema.optionalKey(Schema.NonEmptyString),
  excerpts: Schema.optionalKey(Schema.Boolean),
});

const Config = Schema.Struct({
  agents: Schema.optionalKey(Schema.NullOr(Agents)),
  private: Schema.optionalKey(Schema.NullOr(Schema.Array(Folder))),
  /** A program and its arguments, which `watch` runs when an agent needs a person. */
  notify: Schema.optionalKey(Schema.NullOr(Schema.NonEmptyArray(Schema.String))),
  adapters: Schema.optionalKey(Schema.NullOr(Schema.Array(Schema.NonEmptyString))),
  harnesses: Schema.optionalKey(Schema.NullOr(Harnesses)),
  prices: Schema.optionalKey(Schema.NullOr(Schema.Record(Schema.String, Override))),
  sync: Schema.optionalKey(Schema.NullOr(Url)),
  sharing: Schema.optionalKey(Schema.NullOr(Sharing)),
});
export type Config = typeof Config.Type;

export interface Settings extends Config {
  /** The sections that this version does not know. */
  readonly unknown?: readonly string[];
  /** The first unknown section that may have been meant for `private`. */
  readonly likePrivate?: { readonly name: string; readonly line: number };
}

/** Whether a section may be a misspelt `private`: its name has most of those letters, or it lists folders. */
function isLikePrivate(name: string, value: unknown): boolean {
  const word = name.toLowerCase();
  const shared = [..."private"].filter((letter) => word.includes(letter)).length;
  const isFolder = (one: unknown): boolean => typeof one === "string" && /^(?:~|[a-z]:)?[\\/]/i.test(one);
  return word.includes("priv") || (shared >= 5 && word.length <= shared + 2) || [value].flat().some(isFolder);
}

export function parseConfig(text: string): Result.Result<Settings, Mistake> {
  const file = new YamlFile(text);
  if (file.syntaxError) return Result.fail(file.syntaxError);

  // Sections of a later version are passed over, but within a section a misspelt key is a mistake.
  const whole: unknown = file.document.toJS() ?? {};
  const isMapping = typeof whole === "object" && whole !== null && !Array.isArray(whole);
  if (!isMapping) return Result.fail({ line: 1, message: "Expected settings of the form `name: value`" });
  const sections = Object.fromEntries(Object.entries(whole).filter(([name]) => Object.hasOwn(Config.fields, name)));

  const unknown = Object.keys(whole).filter((name) => !(name in sections));
  const [name] = Object.entries(whole).find(([key, value]) => unknown.includes(key) && isLikePrivate(key, value)) ?? [];
  const doubt = name !== undefined && { likePrivate: { name, line: file.lineOfKey([name]) } };
  return Result.map(file.decode(Config, sections), (config) => ({ ...config, unknown, ...doubt }));
}
