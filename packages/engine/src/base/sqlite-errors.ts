// What kind of trouble an error from SQLite stands for.

const FAULTS = [
  { fault: "locked", codes: [5, 6], words: /is locked/ },
  { fault: "damaged", codes: [11, 26], words: /malformed|not a database/ },
  { fault: "disk", codes: [10, 13], words: /I\/O error|is full/ },
  { fault: "constraint", codes: [19, 20], words: /constraint failed|cannot store|datatype mismatch/ },
] as const;

/** SQLITE_ERROR, which stands for any mistake that has no code of its own. */
const GENERIC = 1;
const OTHER_SCHEMA = /unsupported file format|no such (?:table|column)/;

/** `schema` means a sound file without the tables that were asked for. Any other error has no fault. */
export function sqliteFault(error: unknown): (typeof FAULTS)[number]["fault"] | "schema" | undefined {
  if (!(error instanceof Error && "code" in error && error.code === "ERR_SQLITE_ERROR")) return undefined;
  // An extended code has the primary one in its low byte.
  const code = "errcode" in error ? Number(error.errcode) & 0xff : GENERIC;
  if (code !== GENERIC) return FAULTS.find(({ codes }) => codes.some((known) => known === code))?.fault;
  // The driver leaves the code out when `all` or `iterate` fails, so only SQLite's own words are left to go by.
  return OTHER_SCHEMA.test(error.message) ? "schema" : FAULTS.find(({ words }) => words.test(error.message))?.fault;
}
