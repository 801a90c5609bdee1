// The `harnesses` of `config.yml`: any ACP agent, or another command for a harness that has an adapter.
import { expandHome } from "../../base/files/paths.ts";
import { DEFAULT_ACP_ABILITIES } from "../../harness/acp-abilities.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { Running } from "../../harness/kit/running.ts";
import type { Config } from "../config/schema.ts";

/** An agent that is known by its stream alone. */
const acpAgent = (harness: string): Adapter => ({
  harness,
  label: harness,
  version: 1,
  abilities: {
    transcript: { step: false, subagent: false, cost: false, time: false },
    acp: DEFAULT_ACP_ABILITIES,
  },
  findHistory: () => ({ places: [], sources: [], problems: [] }),
  read: () => [],
  findDefinitions: () => [],
});

export function withHarnesses(adapters: readonly Adapter[], harnesses: Config["harnesses"], host: Host): Adapter[] {
  const entries = new Map(Object.entries(harnesses ?? {}));
  const others = [...entries.keys()].filter((name) => !adapters.some(({ harness }) => harness === name));
  return [...adapters, ...others.map(acpAgent)].map((adapter) => {
    const entry = entries.get(adapter.harness);
    if (!entry) return adapter;
    const [program, ...args] = entry.command.map((word) => expandHome(word, host.home));
    const { login } = adapter.running ?? {};
    const running: Running = {
      ...adapter.running,
      command: [program ?? "", ...args],
      env: entry.env,
      install: undefined,
      // A command of the user's own may bring a login that shows nowhere.
      login: login && {
        ...login,
        billing: (own, read) => login.billing(own, read) ?? "Its command in config.yml decides the billing.",
      },
    };
    return { ...adapter, running };
  });
}
