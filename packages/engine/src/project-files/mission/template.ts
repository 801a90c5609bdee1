// The mission that `squad init` writes.
import { stringify } from "yaml";
import { archetypeCalled } from "./archetypes.ts";
import { slugOfMission } from "./names.ts";
import type { ReadOptions } from "./read.ts";

export function missionToStartFrom(name: string, places: Omit<ReadOptions, "folder">): string {
  const codenameOf = (archetype: string): string => archetypeCalled(archetype, places).codename;
  const harness = places.harness === undefined ? "# harness: NAME" : `harness: ${places.harness}`;
  return `# Edit this, then give it to \`escouade squad run\`. Paths are from the root of the repository.
name: ${stringify(slugOfMission(name)).trim()}
objective: Say in a sentence what is true once the work is done.

# A teammate may name its own harness and model. Without \`models\`, all run on the harness's default.
${harness}
# models: { flash: A_CHEAP_MODEL, strong: A_STRONG_MODEL }
budget: { usd: 10, messages: 15 }

# The squad is dissolved when all of these hold. A check is a command, and a review is judged by a fresh agent.
exit:
  - check: npm test
  - review: The change meets the objective, and has tests.

# Commits, pushes, publishing and deleting others' files wait for the lead. These wait for a person.
gates:
  - person: git push

# No file may have two owners.
teammates:
  - name: ${codenameOf("implementer")}
    archetype: implementer
    owns: [src/**, test/**]
    tasks:
      - id: T1
        title: Say what to build
        details: Give all that someone new to the project would need.
        produces: []
        check: npm test
        after: []

  # A validator with no task reviews each task of the implementers.
  - name: ${codenameOf("validator")}
    archetype: validator
`;
}
