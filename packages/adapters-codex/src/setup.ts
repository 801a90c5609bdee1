// Hooks go in the user's `hooks.json`, and the MCP server in `config.toml`.

import { join } from "node:path";
import { asObject, asObjects, asText, type Host, type ReadSettings, type Setup } from "@escouade/engine/adapter";
import { codexHome } from "./folders.ts";
import { EVENTS } from "./hook.ts";

/** Codex gives these hooks 3 seconds at most. */
const SHORT_TIMEOUT = new Set(["Interrupt", "SessionEnd"]);
const TRUST = "Start `codex` and trust the new hooks when it asks. Until then it skips them.";

const hooksOf = (host: Host) => ({ path: join(codexHome(host), "hooks.json"), format: "json" }) as const;
export const configOf = (host: Host) => ({ path: join(codexHome(host), "config.toml"), format: "toml" }) as const;

/** Codex records its trust under `FILE:event_name:GROUP:HANDLER`. Whether the hash there still fits is not checked. */
function isTrusted(host: Host, read: ReadSettings): boolean {
  const trusted = Object.entries(asObject(asObject(read(configOf(host)).hooks)?.state) ?? {})
    .filter(([, state]) => asObject(state)?.trusted_hash !== undefined)
    .map(([key]) => key);
  return Object.entries(asObject(read(hooksOf(host)).hooks) ?? {}).every(([event, groups]) => {
    const index = asObjects(groups).findIndex(({ hooks }) =>
      asText(asObjects(hooks)[0]?.command)?.includes(" hook codex"),
    );
    const key = `hooks.json:${event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase()}:${index}:0`;
    return index < 0 || trusted.some((known) => known.endsWith(key));
  });
}

/** `hooks.state` holds Codex's trust, and no hook. Ours stay in `hooks.json`, so that no hook of the user's is rewritten. */
function configHooksWarning(host: Host, read: ReadSettings): string | undefined {
  const config = configOf(host);
  const groups = Object.values(asObject(read(config).hooks) ?? {}).flatMap(asObjects);
  if (groups.length === 0) return undefined;
  if (/\bescouade hook /.test(JSON.stringify(groups)))
    return `${config.path} has hooks of yours that run \`escouade hook\`. Remove them, or events are recorded twice.`;
  return `${config.path} has hooks of yours, and Escouade's go in ${hooksOf(host).path}. Codex runs the hooks of both files, but may warn about it at each start. To end that, move yours to hooks.json.`;
}

export const setup: Setup = {
  programs: ["codex"],
  folder: codexHome,
  skills: (host) => join(codexHome(host), "skills"),
  additions(host, launcher) {
    const handler = { type: "command", command: launcher.hook(launcher.shell, "codex") };
    const [command, ...args] = launcher.argv("mcp");
    return [
      {
        kind: "hooks",
        ...hooksOf(host),
        handlers: Object.fromEntries(
          EVENTS.map((event) => [event, { ...handler, timeout: SHORT_TIMEOUT.has(event) ? 3 : 10 }]),
        ),
        isGrouped: true,
        warning: (read) => configHooksWarning(host, read),
      },
      {
        kind: "server",
        ...configOf(host),
        table: "mcp_servers",
        // A server inherits only the variables that are named.
        entry: { command, args, env_vars: ["CODEX_HOME", "ESCOUADE_HOME"] },
      },
    ];
  },
  trust: TRUST,
  obstacles(host, read) {
    const config = configOf(host);
    if (asObject(read(config).features)?.hooks === false)
      return [
        { message: "All hooks are turned off.", fix: `Remove "hooks = false" from [features] in ${config.path}.` },
      ];
    return isTrusted(host, read) ? [] : [{ message: "The hooks are not trusted yet.", fix: TRUST }];
  },
};
