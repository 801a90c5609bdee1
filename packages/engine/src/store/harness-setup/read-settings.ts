import { orUndefined } from "../../base/errors.ts";
import { readUserFile } from "../../base/files/user-file.ts";
import type { ReadSettings } from "../../harness/kit/setup.ts";
import { parseSettings } from "./entries.ts";

export const readSettings: ReadSettings = (file) =>
  orUndefined(() => parseSettings(readUserFile(file.path).text ?? "", file)) ?? {};
