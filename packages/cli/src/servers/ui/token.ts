import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { isMissing, readText, reasonOf } from "@escouade/engine/adapter";
import { statOf, writeAtomically } from "@escouade/engine/runtime";

const MAX_BYTES = 1024;
/** A shorter token is from a version that put it in a cookie, where other servers could read it. */
const TOKEN = /^[\w-]{43}$/;

/** A token in a file that others could read is no secret any more, and is replaced. */
function savedIn(path: string): string | undefined {
  if (process.platform !== "win32" && (Number(statOf(path)?.mode ?? 0) & 0o077) !== 0) return undefined;
  try {
    return TOKEN.exec(readText(path, MAX_BYTES).trim())?.[0];
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The token outlasts the server, so that bookmarks and open pages do too. */
export function tokenIn(dataFolder: string, isRenewed: boolean): string {
  const path = join(dataFolder, "ui-token");
  try {
    const saved = isRenewed ? undefined : savedIn(path);
    if (saved !== undefined) return saved;
    const token = randomBytes(32).toString("base64url");
    writeAtomically(path, `${token}\n`);
    return token;
  } catch (error) {
    const fix = "Check that the folder is yours and writable, or add --new-token";
    throw new Error(`Cannot keep the page's token in ${path}: ${reasonOf(error)}. ${fix}.`, { cause: error });
  }
}
