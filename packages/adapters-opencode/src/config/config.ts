// `opencode.json`. It can hold API keys, so only templates and a verdict on each provider's address leave this file.
import { join, resolve } from "node:path";
import { asObject, asText, type Host, type JsonObject, readText } from "@escouade/engine/adapter";
import { type ParseError, parse } from "jsonc-parser";
import { configFolder, projectFolders } from "../folders.ts";

export const MAX_CONFIG_BYTES = 2 ** 20;
const LOOPBACK_HOST = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

export interface InlineCommand {
  readonly name: string;
  readonly template: string;
}

export interface Config {
  readonly commands: readonly InlineCommand[];
  /** Each provider's port on this computer, or undefined for a provider that is on another. */
  readonly loopbackPorts: ReadonlyMap<string, number | undefined>;
}

export const filesIn = (folder: string): string[] => [join(folder, "opencode.jsonc"), join(folder, "opencode.json")];

/** The settings files. Each overrides those after it. */
function configFiles(host: Host, bases: readonly string[]): string[] {
  const { OPENCODE_CONFIG: file, OPENCODE_CONFIG_DIR: folder } = host.env;
  return [
    ...(folder ? filesIn(resolve(folder)) : []),
    ...[...bases, host.home].flatMap((base) => filesIn(join(base, ".opencode"))),
    ...bases.flatMap(filesIn),
    ...(file ? [resolve(file)] : []),
    ...filesIn(configFolder(host)),
  ];
}

/** OpenCode accepts comments and trailing commas under either suffix. */
export function parseJsonc(text: string): JsonObject | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? asObject(value) : undefined;
}

function configAt(path: string): JsonObject | undefined {
  try {
    return parseJsonc(readText(path, MAX_CONFIG_BYTES));
  } catch {
    // Most of these files do not exist, and the history can be read without any.
    return undefined;
  }
}

const loopbackPortOf = (url: string): number | undefined =>
  URL.canParse(url) && LOOPBACK_HOST.test(new URL(url).hostname) ? Number(new URL(url).port) : undefined;

export function configSeenFrom(host: Host, cwd: string | undefined, repository?: string): Config {
  const commands: InlineCommand[] = [];
  const providers = new Map<string, number | undefined>();
  for (const path of new Set(configFiles(host, projectFolders(cwd, repository)))) {
    const record = configAt(path);
    // OpenCode 2 has `commands`, `providers` and `settings`, and still reads the names that version 1 gave them.
    for (const [name, command] of Object.entries({ ...asObject(record?.command), ...asObject(record?.commands) })) {
      const template = asText(asObject(command)?.template);
      if (name !== "" && template !== undefined) commands.push({ name, template });
    }
    for (const [id, provider] of Object.entries({ ...asObject(record?.provider), ...asObject(record?.providers) })) {
      const { options, settings = options } = asObject(provider) ?? {};
      const url = asText(asObject(settings)?.baseURL);
      if (url !== undefined && !providers.has(id)) providers.set(id, loopbackPortOf(url));
    }
  }
  return { commands, loopbackPorts: providers };
}
