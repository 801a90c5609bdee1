// The files that a patch changes, whether it is made of `*** Update File:` sections or is a unified diff.
const SECTION = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;
const HEADERS = /^--- (?:a\/)?([^\t\r\n]+)(?:\t.*)?\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+)/gm;
const RENAME = /^rename from (.+)\r?\nrename to (.+)/gm;
/** Some tools write `/dev/null` with the prefix of a real file, as `a/dev/null`. */
const NOWHERE = /^\/?dev\/null$/;

/** A move deletes one path and writes another. */
export function changesOfPatch(patch: string): { paths: string[]; deletes: string[] } {
  const paths: string[] = [];
  const deletes: string[] = [];
  for (const [, verb, rest = ""] of patch.matchAll(SECTION)) {
    const moved = verb === "Move to" ? paths.pop() : undefined;
    if (moved !== undefined) deletes.push(moved);
    (verb === "Delete File" ? deletes : paths).push(rest.trim());
  }
  for (const [, from = "", to = ""] of [...patch.matchAll(HEADERS), ...patch.matchAll(RENAME)]) {
    if (!NOWHERE.test(to)) paths.push(to);
    if (!NOWHERE.test(from) && from !== to) deletes.push(from);
  }
  return { paths, deletes };
}
