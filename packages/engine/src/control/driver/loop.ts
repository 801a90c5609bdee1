// The one loop that drives work made of several agents. It remembers nothing that the journal does not hold.

import { Effect, FiberMap, Latch } from "effect";
import { Installation } from "../../store/installation.ts";
import type { Stream } from "../../store/journal/aggregate-stream.ts";
import type { DelegationStream } from "../agents/delegations.ts";
import { openDelegation } from "../agents/delegations.ts";
import { takeOver } from "../agents/handover.ts";
import type { DrivenState, Driver, DriverServices, Member } from "./driver.ts";
import { enlist, relay } from "./relay.ts";

const TICK_MS = 40;
/** Work may wait for a person for days. */
const RESTING_MS = 250;

export const drive = Effect.fnUntraced(function* <State extends DrivenState<Own>, Event, Own extends Member>(
  stream: Stream<State, Event>,
  driver: Driver<State, Event, Own>,
  { conversations, report }: DriverServices,
) {
  const { dataFolder, host } = yield* Installation;
  const jobs = yield* FiberMap.make<string>();
  const jobEnded = yield* Latch.make();
  const delegations = new Map<string, DelegationStream>();
  let { env } = host;
  let dutiesDoneAt = 0;
  let isResting = false;

  const attend = Effect.fnUntraced(function* (member: Own) {
    const { id } = member;
    let delegation = delegations.get(id) ?? (yield* openDelegation(id));
    if (!delegation && !driver.dismissalOf(stream.state, member))
      delegation = yield* enlist(stream.state.opening, driver.enlistmentOf(stream.state, member), env);
    if (!delegation) return void (yield* stream.record(() => [driver.neverStarted(member)]));
    delegations.set(id, delegation);
    yield* delegation.sync;
    yield* relay(stream, driver, { id, delegation, conversation: conversations.get(id) });
    if (stream.state.members.get(id)?.isGone) delegations.delete(id);
  });

  for (yield* stream.sync; stream.isLive; yield* stream.sync) {
    env = takeOver(dataFolder, stream.state.opening.id) ?? env;
    yield* jobEnded.close;
    if (driver.tick) yield* driver.tick;
    for (const member of Array.from(stream.state.members.values())) if (!member.isGone) yield* attend(member);

    const hasNews = stream.version !== dutiesDoneAt;
    if (hasNews) {
      dutiesDoneAt = (yield* stream.doDuties).length > 0 ? 0 : stream.version;
      isResting = driver.isResting?.(stream.state) ?? false;
    }
    const wanted = driver.jobs(stream.state, env);
    for (const [key] of Array.from(jobs)) if (!wanted.has(key)) yield* FiberMap.remove(jobs, key);
    for (const [key, job] of wanted)
      yield* FiberMap.run(jobs, key, Effect.catchCause(Effect.andThen(job, jobEnded.open), report), {
        onlyIfMissing: true,
      });
    yield* Effect.timeoutOption(jobEnded.await, hasNews ? 1 : isResting ? RESTING_MS : TICK_MS);
  }
}, Effect.scoped);
