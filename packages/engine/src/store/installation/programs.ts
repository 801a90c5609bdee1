import { constants } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { canAccess, statOf } from "../../base/files/paths.ts";
import type { Host } from "../../harness/kit/host.ts";

const canRun = (path: string): boolean => canAccess(path, constants.X_OK) && statOf(path)?.isFile() === true;

/** The file that a program's name or path stands for. */
export function findProgram(program: string, { env }: Host): string | undefined {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const paths = basename(program) === program ? folders.map((folder) => join(folder, program)) : [program];
  const endings = [...(env.PATHEXT?.split(";") ?? []), ""];
  return paths.flatMap((path) => endings.map((ending) => path + ending)).find(canRun);
}
