// The runner's invariants, with real processes under random commands, failures and crashes. SEED and RUNS choose others.
import { setTimeout } from "node:timers/promises";
import { manageAgents, onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Mailbox } from "../../../../engine/src/control/wake-ups/mailbox.ts";
import { streamOf } from "../../../../engine/src/domain/agent/ids.ts";
import { Journal } from "../../../../engine/src/store/journal/journal.ts";
import { MINUTE } from "../../../../engine/test/support/home.ts";
import { AgentHome, script, soon } from "../../support/agent-home.ts";

const step = fc.constantFrom(
  { say: "Working." },
  { sleep: 150 },
  { sleep: 600 },
  { child: "detached" },
  { deaf: 1 },
  { propose: "git push" },
  { junk: "junk\n" },
  { exit: 1 },
  { error: "It broke" },
  { error: "You have reached your usage limit" },
);
const member = fc.record({
  steps: fc.array(step, { maxLength: 3 }),
  harness: fc.constantFrom("scripted", "loading"),
  follows: fc.boolean(),
});
const command = fc.record({
  kind: fc.constantFrom("crash", "crash", "cancel", "cancel one", "wait", "hook"),
  which: fc.nat(),
  pause: fc.nat(500),
});

test("each agent settles once, with one wake-up each, none after a cancel, and no process left", async () => {
  const teams = fc.array(fc.array(member, { minLength: 1, maxLength: 2 }), { minLength: 2, maxLength: 3 });
  const property = fc.asyncProperty(
    teams,
    fc.array(command, { minLength: 2, maxLength: 5 }),
    async (wanted, commands) => {
      const crew = new AgentHome({ atOnce: 3, graceSeconds: 0.1 });
      const parent = crew.hookedParent();
      const ask = (name, ...args) => crew.as(parent, (caller) => manageAgents[name](caller, ...args));
      const hook = () => new Mailbox(crew.data, parent).take()?.texts ?? [];
      const ids = [];
      for (const members of wanted) {
        const team = members.map(({ steps, harness, follows }, index) => ({
          role: `m${index}`,
          harness,
          task: script(...steps),
          after: follows && index > 0 ? ["m0"] : [],
        }));
        const [only] = members.length === 1 ? team : [];
        ids.push(await crew.spawn(only?.task ?? team, { parent, shell: true, harness: only?.harness }));
      }

      const woken = [];
      const canceled = new Set();
      const wake = (text) => woken.push({ id: /wake_(\w+)/.exec(text)[1], after: new Set(canceled) });
      const wait = async (id, ms) => {
        const report = await ask("wait", id, ms);
        if (report.wakeUp) wake(report.wakeUp.text);
        return report;
      };
      await soon(() => crew.heard("pid")).not.toEqual([]);
      for (const { kind, which, pause } of commands) {
        const id = ids[which % ids.length];
        await setTimeout(pause);
        if (kind === "crash") await crew.crash();
        else if (kind === "hook") hook().forEach(wake);
        else if (kind === "wait") await wait(id, 50);
        else {
          const target = kind === "cancel" ? id : (await ask("check", id)).members[0].id;
          await ask("cancel", target);
          canceled.add(target);
        }
      }

      // A person answers whatever waits, until all have settled.
      await soon(async () => {
        const agents = (await Promise.all(ids.map((id) => ask("check", id)))).flatMap(({ members }) => members);
        for (const { id, waitingFor } of agents.filter((agent) => agent.status === "waiting"))
          await (waitingFor === "gate" ? ask("answerGate", id, undefined, true) : ask("resume", id));
        return agents.filter(({ endedAt }) => endedAt === null);
      }).toEqual([]);
      hook().forEach(wake);
      expect(crew.survivors).toEqual([]);

      for (const id of ids) {
        const { members } = await wait(id, MINUTE);
        const events = await crew.run(
          Effect.provide(
            Effect.flatMap(Journal, ({ read }) => read(streamOf(id))),
            onDisk,
          ),
        );
        const settled = events.filter(({ type }) => type === "agent-settled").map(({ agent }) => agent);
        expect(settled.sort()).toEqual(members.map((agent) => agent.id));
        // A task is begun in one session only.
        for (const agent of members)
          expect(crew.heard("prompt", agent.id).filter((texts) => texts.length === 2).length).toBeLessThan(2);

        const own = woken.filter((one) => one.id === id);
        const isCanceled = canceled.has(id) || members.every(({ status }) => status === "canceled");
        expect(own.filter(({ after }) => after.has(id))).toEqual([]);
        expect(isCanceled ? [0, 1] : [1]).toContain(own.length);
      }
      expect([hook(), new Mailbox(crew.data, parent).expectsMore]).toEqual([[], false]);
    },
  );
  await fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 15), endOnFailure: true });
}, 3_600_000);
