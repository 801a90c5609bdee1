// Records that agents are wanted. The supervisor starts them.
import { randomBytes } from "node:crypto";
import { Clock, Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import { isOnDisk, realPath } from "../../base/files/paths.ts";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import { ownedGlob } from "../../base/globs/ownership.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import { Delegation } from "../../domain/agent/delegation.ts";
import type { AgentSpec, DelegationOpening } from "../../domain/agent/events.ts";
import { noSuchHarness, runnableIn } from "../../domain/agent/harnesses.ts";
import { idsFor, streamOf } from "../../domain/agent/ids.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import { wakeUpIdOf } from "../../projections/status/spawned-agent.ts";
import { agentSettingsOf } from "../../store/config/agent-settings.ts";
import { loadConfig } from "../../store/config/config.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import { obstacleTo } from "../acp/readiness.ts";
import { harnessTermsOf } from "../acp/terms.ts";
import { expectWakeUp } from "../wake-ups/mailbox.ts";
import { wayToWake } from "../wake-ups/way.ts";
import { type Caller, mayDelegate } from "./caller.ts";
import { refuse } from "./delegation-error.ts";
import { filesOf, sharedFolderOf } from "./folders.ts";
import { handOver } from "./handover.ts";
import { reportOn } from "./report.ts";
import { flawIn, type Recruit } from "./roster.ts";
import { summonSupervisor } from "./summon.ts";
import { keepText } from "./texts.ts";

const MINUTE = 60_000;

/** What holds for each member that does not say otherwise. */
export interface Terms extends Pick<Recruit, "harness" | "model" | "owns" | "shell"> {
  readonly maxUsd?: number | undefined;
  readonly maxMinutes?: number | undefined;
  readonly silenceMinutes?: number | undefined;
  readonly resume?: boolean | undefined;
}

export const runnableAdapter = Effect.fnUntraced(function* (harness: string | undefined) {
  const { adapters, host } = yield* Installation;
  const adapter = adapters.find((one) => one.running && one.harness === harness);
  if (!adapter) return yield* refuse(`${noSuchHarness(harness, runnableIn(adapters))}.`);
  const obstacle = obstacleTo(adapter, host);
  return obstacle ? yield* refuse(`${obstacle.message} ${obstacle.fix}`) : adapter;
});

export function caveatsOf(adapter: Adapter, terms: ReturnType<typeof harnessTermsOf>, isCapped: boolean): string[] {
  const { label } = adapter;
  const words = {
    write: "writes outside what it owns",
    shell: "gated or forbidden commands",
    mcp: "unknown MCP tools",
  };
  const rules = Object.entries({ detected: "only detected afterwards", unseen: "not seen" }).flatMap(
    ([level, fate]) => {
      const weak = (["write", "shell", "mcp"] as const).filter((rule) => terms.rules[rule] === level);
      return weak.length === 0
        ? []
        : `Where ${label} acts without asking, these are ${fate}: ${weak.map((rule) => words[rule]).join(", ")}.`;
    },
  );
  const cost =
    terms.showsCost === false
      ? [`${label} shows no cost, so only the time limit holds.`]
      : terms.showsCost === null && isCapped
        ? [`The cap holds only if ${label} reports its cost as it works. The time limit holds in any case.`]
        : [];
  return [...rules, ...cost];
}

export const spawnAgents = Effect.fnUntraced(function* (
  caller: Caller,
  { members, isTeam }: { readonly members: readonly Recruit[]; readonly isTeam: boolean },
  terms: Terms & Pick<AgentSpec, "drafts" | "isOffRecord">,
) {
  yield* mayDelegate(caller);
  const { adapters, host, dataFolder } = yield* Installation;
  const flaw = isOnDisk(caller.folder)
    ? flawIn(members)
    : `There is no folder ${caller.folder} for an agent to work in.`;
  if (flaw !== undefined) return yield* refuse(flaw);
  const settings = agentSettingsOf(yield* loadConfig);
  const { project, checkout } = locate(caller.folder, null, yield* locateContext);
  const at = yield* Clock.currentTimeMillis;
  const ids = idsFor(at, randomBytes(3).toString("hex"));
  const limits = {
    usd: terms.maxUsd ?? settings.maxUsd ?? null,
    ms: (terms.maxMinutes ?? settings.maxMinutes) * MINUTE,
    silenceMs: (terms.silenceMinutes ?? settings.silenceMinutes) * MINUTE,
  };

  const used = new Map<string | undefined, Adapter>();
  const agents: AgentSpec[] = [];
  for (const [rank, member] of members.entries()) {
    const harness = member.harness ?? terms.harness ?? settings.harness ?? caller.parent?.harness ?? undefined;
    const adapter = used.get(harness) ?? (yield* runnableAdapter(harness));
    used.set(harness, adapter);
    const owns = yield* Effect.try({
      try: () => (member.owns ?? terms.owns ?? []).map((glob) => ownedGlob(glob, realPath(caller.folder), checkout)),
      catch: (error) => refuse(reasonOf(error)),
    });
    agents.push({
      id: ids.agent(rank),
      role: member.role ?? null,
      harness: adapter.harness,
      // One harness's model means nothing to another.
      model:
        member.model ??
        (member.harness === undefined || member.harness === terms.harness ? terms.model : undefined) ??
        null,
      summary: excerpt(member.task) ?? "",
      after: (member.after ?? []).map((role) => ids.agent(members.findIndex((other) => other.role === role))),
      owns,
      shell: member.shell ?? terms.shell ?? false,
      limits,
      resumes: terms.resume ?? false,
      ...(terms.drafts && { drafts: terms.drafts }),
      ...(terms.isOffRecord && { isOffRecord: true }),
    });
  }

  const id = isTeam ? ids.team : ids.agent(0);
  const wake = wayToWake(adapters, caller.parent, host, dataFolder);
  const opening: DelegationOpening = {
    type: "delegation-opened",
    at,
    id,
    parent: caller.parent,
    wake: wake.way,
    project,
    checkout,
    agents,
  };
  for (const [rank, { task }] of members.entries()) yield* keepText("task", ids.agent(rank), task);
  yield* Effect.try({
    try() {
      members.forEach(({ task }, rank) => writeAtomically(filesOf(dataFolder, ids.agent(rank)).task, task));
      const shared = sharedFolderOf(dataFolder, id);
      if (shared) makePrivateFolder(shared);
      if (caller.parent && wake.way !== "wait") expectWakeUp(dataFolder, caller.parent, wakeUpIdOf(id));
      handOver(dataFolder, id, host);
    },
    catch: (error) => refuse(`Cannot write in ${dataFolder}: ${reasonOf(error)}.`),
  });
  yield* (yield* Journal).append({ stream: streamOf(id) ?? "", expectedVersion: 0, events: [opening] });
  yield* summonSupervisor;

  const harnesses = Array.from(used.values(), (adapter) => ({ adapter, ...harnessTermsOf(adapter, host) }));
  return {
    ...reportOn(new Delegation(opening), id, dataFolder),
    wake,
    harnesses: harnesses.map(({ adapter: { harness }, rules, billing }) => ({ harness, rules, billing })),
    caveats: harnesses.flatMap(({ adapter, ...own }) => caveatsOf(adapter, own, limits.usd !== null)),
  };
});

export type Spawning = Effect.Success<ReturnType<typeof spawnAgents>>;
