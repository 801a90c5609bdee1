import { existsSync } from "node:fs";
import { join } from "node:path";
import { Data, Effect, Result } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { readText } from "../../base/files/read-text.ts";
import { Installation } from "../installation.ts";
import type { Settings } from "./schema.ts";

export const MAX_CONFIG_BYTES = 2 ** 20;

export class ConfigError extends Data.TaggedError("ConfigError")<{ readonly message: string }> {}

export const configPath = Installation.useSync(({ dataFolder }) => join(dataFolder, "config.yml"));

/** Loads the user's `config.yml`. The parser is loaded only if the file exists. */
export const loadConfig: Effect.Effect<Settings, ConfigError, Installation> = Effect.gen(function* () {
  const path = yield* configPath;
  if (!existsSync(path)) return {};
  const { parseConfig } = yield* Effect.promise(() => import("./schema.ts"));
  const parsed = yield* Effect.try({
    try: () => parseConfig(readText(path, MAX_CONFIG_BYTES)),
    catch: (error) => new ConfigError({ message: `Cannot read ${path}: ${reasonOf(error)}.` }),
  });
  if (Result.isSuccess(parsed)) return parsed.success;
  const { line, message } = parsed.failure;
  return yield* new ConfigError({ message: `${path}, line ${line}: ${message}. Correct or remove that setting.` });
});
