// How the readers of a project's files say what is wrong, and where.
import { reasonOf } from "../../base/errors.ts";
import type { YamlPath } from "../../base/files/yaml-file.ts";

/** A mistake at a path of keys, with its fix. The code that read the file turns the path into a line. */
export class FieldError extends Error {
  readonly path: YamlPath;

  constructor(path: YamlPath, message: string) {
    super(message);
    this.path = path;
  }
}

/** Runs `make`, and places any error that it throws under `path`. */
export function at<Value>(path: YamlPath, make: () => Value): Value {
  try {
    return make();
  } catch (error) {
    throw new FieldError([...path, ...(error instanceof FieldError ? error.path : [])], reasonOf(error));
  }
}

/** Runs `action`, and rewords any error that it throws. */
export function explained<Value>(action: () => Value, reword: (reason: string, error: unknown) => string): Value {
  try {
    return action();
  } catch (error) {
    throw new Error(reword(reasonOf(error), error), { cause: error });
  }
}

export const readOrExplain = (path: string, read: () => string): string =>
  explained(read, (reason) => `Cannot read ${path}: ${reason}.`);

/** Runs a read whose failure must not stop the work, and falls back on `otherwise`. */
export function orElse<Value>(read: () => Value | undefined, otherwise: Value): Value {
  try {
    return read() ?? otherwise;
  } catch {
    return otherwise;
  }
}

export const placeIn = (file: string, line = 1): string => `${file}, line ${line}`;

export const quoted = (text: string): string => JSON.stringify(text.slice(0, 80));
