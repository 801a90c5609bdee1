// What a harness's hooks have lately reported, which tells who is calling and whether a wake-up can get through.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../base/files/private-files.ts";
import { asText, parseObject } from "../../base/json.ts";
import { spoolFolder } from "../../store/ingest/spool.ts";

/** The spool has a file for each day, and a turn may run past midnight. */
const DAYS = 2;

/** Finds the session of the latest fact with that field. The search is on bytes, since a day's facts can be many. */
export function sessionOfLatestFact(
  dataFolder: string,
  harness: string,
  field: "session" | "key",
  value: string,
): string | undefined {
  const folder = spoolFolder(dataFolder, harness);
  const days = namesIn(folder).filter((name) => /^[\d-]+\.jsonl$/.test(name));
  for (const name of days.slice(-DAYS).reverse()) {
    const bytes = readFileSync(join(folder, name));
    const at = bytes.lastIndexOf(`"${field}":${JSON.stringify(value)}`);
    if (at < 0) continue;
    const line = bytes.toString("utf8", bytes.lastIndexOf("\n", at) + 1, bytes.indexOf("\n", at));
    return asText(parseObject(line)?.session);
  }
  return undefined;
}
