// Which release of Claude Code is on the PATH, told from where it lies. Starting it would be too slow for a hook.
import { readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { asText, findProgram, type Host, parseObject, readText } from "@escouade/engine/adapter";

const PACKAGE = "@anthropic-ai/claude-code";
const VERSION = /^\d+\.\d+\.\d+$/;
/** The native installer and Homebrew name a file or a folder after the release. */
const VERSION_IN_PATH = /[\\/]claude(?:[\\/]versions|-code[^\\/]*)[\\/](\d+\.\d+\.\d+)(?:[\\/]|$)/;
const MAX_MANIFEST_BYTES = 2 ** 20;

export const compareReleases = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

function attempt<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function packageVersionIn(folder: string): string | undefined {
  const manifest = attempt(() => parseObject(readText(join(folder, "package.json"), MAX_MANIFEST_BYTES).trim()));
  return asText(manifest?.name)?.startsWith(PACKAGE) ? asText(manifest?.version) : undefined;
}

/** On Windows the native installer copies its newest release to the PATH, where other systems get a link. */
function copiedVersion(folder: string): string | undefined {
  const names = attempt(() => readdirSync(join(folder, "..", "share", "claude", "versions"))) ?? [];
  return names
    .filter((name) => VERSION.test(name))
    .sort(compareReleases)
    .at(-1);
}

/** Undefined if there is no `claude`, or if it is a wrapper that does not show its release. */
export function installedRelease(host: Host): string | undefined {
  const found = findProgram("claude", host);
  const program = found && attempt(() => realpathSync(found));
  if (!program) return undefined;
  const folder = dirname(program);
  return (
    VERSION_IN_PATH.exec(program)?.[1] ??
    packageVersionIn(folder) ??
    packageVersionIn(dirname(folder)) ??
    packageVersionIn(join(folder, "node_modules", PACKAGE)) ??
    (program.toLowerCase().endsWith(".exe") ? copiedVersion(folder) : undefined)
  );
}
