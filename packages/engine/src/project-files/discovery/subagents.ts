// Which sub-agents a door launches.
import { basename } from "node:path";
import { roleKey } from "../../domain/workflow/graph.ts";
import { anyName, THIS } from "./cues/cues.ts";
import type { FoundDoor, Subagent } from "./doors.ts";
import { firstOfEach } from "./groups.ts";
import type { Sourced } from "./limits.ts";
import type { Text } from "./text.ts";
import type { TextLoader } from "./text-loader.ts";

const TYPE = /\b(?:subagent|agent)_type["']? ?[=:] ?["'`]([\w:.-]+)["'`]/g;
/** Harnesses' own all-purpose agents, which say nothing of a step. */
const GENERIC = /^(?:general(?:-?purpose)?|default)$/i;

export class SubagentFinder {
  readonly #agents: ReadonlyMap<string, Subagent>;
  readonly #loader: TextLoader;
  readonly #pattern: RegExp;

  constructor(agents: ReadonlyMap<string, Subagent>, loader: TextLoader) {
    this.#agents = new Map(Array.from(agents.values(), (agent) => [roleKey(agent.name), agent]));
    this.#loader = loader;
    this.#pattern = new RegExp(`(?<![\\w-])(?:${anyName(this.#agents.keys(), "[-._]")})(?![\\w-])`, "gi");
  }

  /** Lists each sub-agent once, in the order of first launch. */
  launchedBy({ texts, definition }: FoundDoor): Sourced<Subagent>[] {
    const all = texts.flatMap((text) => [...this.#named(text), ...this.#fromTemplates(text, definition)]);
    return firstOfEach(all, ({ value }) => value.name);
  }

  /** The known agents that a line names. */
  namedIn(line: string): Subagent[] {
    return (line.match(this.#pattern) ?? []).flatMap((name) => this.#agents.get(roleKey(name)) ?? []);
  }

  #named(text: Text): Sourced<Subagent>[] {
    const mayName = (line: string): boolean => line.includes("_type") || line.search(this.#pattern) >= 0;
    return (mayName(text.whole) ? text.sentences.filter((one) => mayName(one.text)) : []).flatMap((sentence) => {
      const line = sentence.text;
      const typed = line.includes("_type")
        ? Array.from(line.matchAll(TYPE), ([, name = ""]) => name).filter((name) => !GENERIC.test(name))
        : [];
      const named = this.namedIn(line).filter((agent) => {
        const lower = line.toLowerCase();
        const marked = lower.replace(roleKey(agent.name), THIS);
        const isLaunch = line.includes(`@${agent.name}`) || /agents\//.test(line) || text.cues.has("launch", lower);
        return isLaunch && !text.cues.forbids(marked) && !text.cues.has("provenance", marked);
      });
      const agents = [
        ...typed.map((name) => this.#agents.get(roleKey(name)) ?? { name, path: null, description: "" }),
        ...named,
      ];
      return agents.map((value) => ({ value, text, sentence }));
    });
  }

  /** A framework with no agent files fills in a template for a generic sub-agent. */
  #fromTemplates(text: Text, definition: FoundDoor["definition"]): Sourced<Subagent>[] {
    return this.#loader.referencesIn(text, definition).flatMap(({ target, sentence }) => {
      const opening = target.whole.slice(0, 300).toLowerCase();
      const isPrompt =
        /prompt|template|modèle|plantilla|vorlage|modelo|テンプレート|模板/.test(opening) && !opening.startsWith("---");
      if (
        !isPrompt ||
        !/agent|エージェント|代理/.test(opening) ||
        !text.cues.has("launch", opening.replaceAll(" agent", ""))
      )
        return [];
      const name = basename(target.path).replace(/(?:[-_.]prompt)?\.md$/, "");
      return [{ value: { name, path: target.shownPath, description: "" }, text, sentence }];
    });
  }
}
