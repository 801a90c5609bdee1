import { reasonOf } from "../../base/errors.ts";
import type { Path } from "../../base/files/yaml-file.ts";

/** What is wrong in a mission, with the fix. Whoever read the file turns the path into a line. */
export class Flaw extends Error {
  readonly path: Path;

  constructor(path: Path, message: string) {
    super(message);
    this.path = path;
  }
}

/** Places whatever `make` throws under a path. */
export function at<Value>(path: Path, make: () => Value): Value {
  try {
    return make();
  } catch (error) {
    throw new Flaw([...path, ...(error instanceof Flaw ? error.path : [])], reasonOf(error));
  }
}

export const quoted = (text: string): string => JSON.stringify(text.slice(0, 80));
