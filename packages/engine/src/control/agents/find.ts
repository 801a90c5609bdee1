// Finds a caller's agents as they truly stand: if their supervisor has died, another is started first.

import { Effect } from "effect";
import { realPath } from "../../base/files/paths.ts";
import { Installation } from "../../store/installation.ts";
import { isSupervised } from "../../store/journal/lock.ts";
import { locate } from "../../store/project/locate.ts";
import { type Audience, maySee, privacyOf } from "../../store/project/privacy.ts";
import { locateContext } from "../../store/project/projects.ts";
import { scopeAround } from "../../store/project/scope.ts";
import { type Caller, isOwn } from "./caller.ts";
import { refuse } from "./delegation-error.ts";
import { DelegationCache, type DelegationStream, openDelegation } from "./delegations.ts";
import { awaitStreams, summonSupervisor } from "./summon.ts";

/** Ending what a dead supervisor left takes a grace period. */
const RECOVERY_MS = 20_000;

export const revive = Effect.fnUntraced(function* (streams: readonly DelegationStream[]) {
  const open = streams.filter(({ isLive }) => isLive);
  if (open.length === 0 || isSupervised((yield* Installation).dataFolder)) return;
  // What was read before the lock was seen free may be out of date.
  for (const stream of open) yield* stream.sync;
  const marksIn = (): string[] =>
    open.flatMap(({ state: delegation }) => delegation.agents.flatMap(({ state }) => state.context.launch?.mark ?? []));
  const orphaned = new Set(marksIn());
  yield* summonSupervisor;
  yield* awaitStreams(open, () => !marksIn().some((mark) => orphaned.has(mark)), RECOVERY_MS);
});

/** Another parent's id gets the same words as one that does not exist. */
export const findDelegation = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const stream = yield* openDelegation(id);
  const isNamed = stream?.state.opening.id === id || stream?.state.agent(id) !== undefined;
  if (!stream || !isNamed || !isOwn(caller, stream.state))
    return yield* refuse("No agent or team of yours has that id. `escouade agent list` and `list_agents` show them.");
  yield* revive([stream]);
  return stream;
});

/** Lists a parent's delegations, or for a person those of the project or of all projects. Newest first. */
export const findDelegations = Effect.fnUntraced(function* (
  caller: Caller,
  { all, audience }: { readonly all: boolean; readonly audience: Audience },
) {
  const streams = yield* new DelegationCache().sync;
  yield* revive(streams);
  const privacy = yield* privacyOf();
  const { project: here } = locate(caller.folder, null, yield* locateContext);
  const realm = privacy.realmOf(realPath(caller.folder), here);
  const scope = scopeAround(here);
  return streams.toReversed().filter(({ state: delegation }) => {
    const { project, checkout } = delegation.opening;
    const isNear = caller.parent !== null || all || scope(project);
    return isNear && isOwn(caller, delegation) && maySee(audience, realm, privacy.realmOf(checkout, project));
  });
});
