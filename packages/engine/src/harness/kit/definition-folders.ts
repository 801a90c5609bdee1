import { reasonOf } from "../../base/errors.ts";
import type { Adapter, DefinitionFolder, Problem } from "./contract.ts";
import type { Host } from "./host.ts";

/** One adapter's failure never hides the others. */
export function definitionFolders(
  adapter: Adapter,
  host: Host,
  folder: string,
  problems: Problem[] = [],
): readonly DefinitionFolder[] {
  try {
    return [...adapter.findDefinitions(host, folder)];
  } catch (error) {
    problems.push({ path: `${adapter.label}'s commands and skills`, reason: reasonOf(error) });
    return [];
  }
}
