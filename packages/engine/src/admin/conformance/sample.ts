// A sample is a folder with `home/`, as a harness left it, and optionally `hooks.jsonl` and `acp.jsonl`.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { asObject, asText, asTime, type JsonObject, parseObject } from "../../base/json.ts";
import type { Frame } from "../../control/acp/frame.ts";
import type { HookCall } from "../../harness/kit/host.ts";

/** The home folder that a sample's files name, and its form in the folder names that harnesses make from paths. */
const RECORDED = /\/home\/dev\b|\bhome-dev-/g;

function rehomed(text: string, home: string): string {
  const flattened = `${home.replace(/[^A-Za-z0-9]/g, "-").replace(/^-/, "")}-`;
  return text.replace(RECORDED, (found) => (found.startsWith("/") ? JSON.stringify(home).slice(1, -1) : flattened));
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

/**
 * Copies a sample's `home/` into a folder, with `/home/dev` replaced by that folder.
 * A file named `*.db.sql` becomes the SQLite database that it describes.
 */
export async function layOut(sample: string, home: string): Promise<void> {
  const recorded = join(sample, "home");
  // Files are copied as Latin-1, byte for byte, since not every file is text.
  const inBytes = Buffer.from(home).toString("latin1");
  for (const from of filesUnder(recorded)) {
    const to = join(home, rehomed(relative(recorded, from), home));
    const content = Buffer.from(rehomed(readFileSync(from, "latin1"), inBytes), "latin1");
    mkdirSync(dirname(to), { recursive: true });
    if (!to.endsWith(".db.sql")) {
      writeFileSync(to, content);
      continue;
    }
    const database = new (await import("../../store/journal/database.ts")).Database(to.slice(0, -".sql".length));
    try {
      database.script(content.toString());
    } finally {
      database.close();
    }
  }
}

/** `itemOf` gives nothing for a line that lacks the `fields`. */
function linesOf<Item>(
  path: string,
  home: string,
  fields: string,
  itemOf: (line: JsonObject, at: number) => Item | undefined,
): Item[] {
  const lines = existsSync(path) ? rehomed(readFileSync(path, "utf8"), home).split("\n") : [];
  return lines.flatMap((text, index) => {
    if (text.trim() === "") return [];
    const line = parseObject(text);
    const at = asTime(line?.at);
    const item = line && at !== undefined ? itemOf(line, at) : undefined;
    if (!item) throw new Error(`${path}, line ${index + 1}: expected { ${fields} }`);
    return [item];
  });
}

/** The sample's hook payloads, each on a line as `{ at, event, payload }`. */
export function hookCallsOf(sample: string, home: string): HookCall[] {
  return linesOf(join(sample, "hooks.jsonl"), home, '"at", "event", "payload"', (line, at) => {
    const payload = asObject(line.payload);
    return payload && { payload, at, event: asText(line.event) };
  });
}

/** The sample's ACP stream, each frame on a line as `{ at, dir, frame }`. */
export function streamOf(sample: string, home: string): Frame[] {
  return linesOf(join(sample, "acp.jsonl"), home, '"at", "dir", "frame"', (line, at): Frame | undefined => {
    const { dir } = line;
    const frame = asObject(line.frame);
    return frame && (dir === "to-agent" || dir === "from-agent") ? { at, dir, frame } : undefined;
  });
}
