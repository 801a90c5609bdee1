// The lifecycle's invariants, over random commands, failures and crashes. docs/internals/reliability.md lists them.
import fc from "fast-check";
import picomatch from "picomatch";
import { describe, expect, test } from "vitest";
import { isAtRest, needsOf } from "../../../src/domain/squad/needs.ts";
import { RULES } from "../../../src/domain/squad/rules.ts";
import { registryFilesOf } from "../../../src/project-files/registry/files.ts";
import { heard } from "../../support/kept-registry.ts";
import { task, teammate, World } from "../../support/squad-world.ts";

const NAMES = ["mason", "tiler", "roofer"];
const FILES = ["src/csv/a.ts", "src/b.ts", "docs/a.md", "docs/deep/b.md", "README.md"];

const name = fc.constantFrom(...NAMES);
const owns = fc.subarray(["src/**", "src/*.ts", "src/csv/**", "**/*.md", "docs/deep/**", "README.md"], {
  maxLength: 2,
});
const id = fc.constantFrom("T1", "T2", "T3", "T4");
const pick = (list, index) => list[index % list.length];
const agentAt = ({ squad }, index) => pick([...squad.members.keys()], index);
const gateAt = ({ squad }, index) => `G${1 + (index % Math.max(1, squad.gates.size))}`;

/** A model's command: what it does to the world, and how it reads in a counterexample. */
const step = (label, arbitraries, act) =>
  fc.tuple(...arbitraries).map((args) => ({
    check: () => true,
    run: (_, world) => void act(world, ...args),
    toString: () => `${label}(${JSON.stringify(args).slice(1, -1)})`,
  }));

const outcome = step(
  "outcome",
  [fc.nat(), fc.constantFrom("good", "good", "good", "bad", "bad", "die")],
  (world, index, how) => {
    pick(world.pending(), index)?.[how]();
    world.duties();
  },
);

const STEPS = [
  ...Array.from({ length: 8 }, () => outcome),
  step("run with failing checks", [fc.nat(30)], (world, count) =>
    world.run(({ what }) => (count-- <= 0 ? "hold" : what === "check" ? "bad" : "good")),
  ),
  step("run", [fc.nat(12)], (world, count) => world.run(() => (count-- > 0 ? "good" : "hold"))),
  step("crash", [], (world) => world.crash()),
  // An outcome can be copied again by a driver that died before it knew that it had been recorded.
  step("repeat", [fc.constantFrom("charter-written", "gate-decided")], (world, type) =>
    world.play(world.events.filter((event) => event.type === type).slice(-1)),
  ),
  step("sweep", [], (world) => world.play([{ type: "swept", active: [] }])),
  step("spend", [fc.nat(), fc.constantFrom(1, 11)], (world, index, costUsd) => {
    const agent = agentAt(world, index);
    if (agent) world.play([{ ...world.squad.members.get(agent).measures, type: "agent-measured", agent, costUsd }]);
  }),
  step("raise the cap", [], (world) =>
    world.command({
      type: "change",
      change: { type: "terms-amended", terms: { ...world.squad.terms, budget: { usd: 100, messages: 2 } } },
    }),
  ),
  step("own", [name, owns], (world, who, globs) =>
    world.command({ type: "change", change: { type: "ownership-set", name: who, owns: globs } }),
  ),
  step("add", [name, owns], (world, who, globs) =>
    world.command({ type: "add teammate", teammate: teammate(who, globs), tasks: [] }),
  ),
  step("plan", [id, fc.option(name), fc.subarray(["T1", "T3", "T4"], { maxLength: 1 })], (world, which, owner, after) =>
    world.command({ type: "change", change: { type: "task-planned", task: task(which, owner, { after }) } }),
  ),
  step("rotate", [fc.constantFrom(...NAMES, "forge"), fc.boolean()], (world, who, own) =>
    world.command({ type: "rotate", name: who, reason: "drift", charter: own ? "Do better." : undefined }),
  ),
  step("send", [fc.nat(), fc.oneof(fc.nat(), name, fc.constant("lead")), fc.nat(3)], (world, from, to, times) => {
    const message = {
      type: "send",
      to: typeof to === "number" ? (agentAt(world, to) ?? "") : to,
      text: "Look.",
      isBlocker: times === 0,
    };
    for (let count = 0; count <= times; count++)
      world.command(message, { is: "teammate", agent: agentAt(world, from) });
  }),
  step("answer", [name], (world, to) => world.command({ type: "send", to, text: "Go on." })),
  step(
    "as a teammate",
    [fc.nat(), fc.constantFrom("claim", "report done", "take messages", "dissolve"), id],
    (world, who, type, which) =>
      world.command({ type, task: which, abort: true }, { is: "teammate", agent: agentAt(world, who) }),
  ),
  step("gate", [fc.nat(), fc.boolean(), fc.option(fc.constantFrom("lead", "person"))], (world, who, forPerson, is) => {
    world.command(
      { type: "request gate", action: "git push", forPerson },
      { is: "teammate", agent: agentAt(world, who) },
    );
    if (is) world.command({ type: "decide gate", gate: `G${world.squad.gates.size}`, granted: true }, { is });
  }),
  step("use an approval", [fc.nat(), fc.nat()], (world, gate, under) =>
    world.play([
      { type: "gate-decided", gate: gateAt(world, gate), granted: true, by: "engine", under: gateAt(world, under) },
    ]),
  ),
  step("dissolve", [fc.nat(3)], (world, abort) => world.command({ type: "dissolve", abort: abort === 0 })),
];

/** Each reads the events for itself, and trusts none of the squad's own state. Each gives what breaks it. */
const INVARIANTS = {
  "one owner per file": [
    "two-owners",
    ({ events }) => {
      const owners = new Map(events[0].mission.teammates.map((one) => [one.name, one.owns]));
      return events.find((event) => {
        if (event.type === "ownership-set") owners.set(event.name, event.owns);
        if (event.type === "teammate-added") owners.set(event.teammate.name, event.teammate.owns);
        if (event.type === "stream-replanned") {
          if (event.heir) owners.set(event.heir, [...owners.get(event.heir), ...owners.get(event.name)]);
          owners.delete(event.name);
        }
        return FILES.some(
          (file) =>
            [...owners.values()].filter((globs) => globs.some((glob) => picomatch.isMatch(file, glob))).length > 1,
        );
      });
    },
  ],
  "one live teammate per codename": [
    "two-live",
    ({ events }) => {
      const live = new Map();
      return events.find(({ type, agent, name: who, kind }) => {
        if (type === "agent-gone") live.delete(agent);
        if (type !== "agent-enlisted" || kind === "reviewer") return false;
        return [...live.values()].includes(who) || !live.set(agent, who);
      });
    },
  ],
  "a retired id never acts or receives": [
    "retired-id",
    ({ events }) => {
      const dead = new Set();
      return events.find((event) => {
        if (event.type === "agent-dismissed" || event.type === "agent-gone") return !dead.add(event.agent);
        const involved = /^(?:message|turn-asked|task-|gate-raised)/.test(event.type)
          ? [event.agent, event.fromAgent, event.toAgent]
          : [];
        return involved.some((agent) => dead.has(agent));
      });
    },
  ],
  "charter versions rise by one": [
    "charter-version",
    ({ events }) => {
      const versions = {};
      return events.find(
        ({ type, name: who, version }) =>
          type === "charter-written" && version !== (versions[who] = (versions[who] ?? 0) + 1),
      );
    },
  ],
  "no third identical attempt": [
    "third-attempt",
    ({ events }) => {
      const specs = Object.fromEntries(events[0].mission.tasks.map((one) => [one.id, one]));
      const charters = {};
      const agents = {};
      const current = {};
      const strikes = {};
      return events.find((event) => {
        if (event.type === "task-planned") specs[event.task.id] = event.task;
        if (event.type === "charter-written") charters[event.name] = event.version;
        if (event.type === "agent-enlisted") agents[event.agent] = `${event.name} v${charters[event.name]}`;
        if (event.type === "strike-recorded") strikes[current[event.task]] = (strikes[current[event.task]] ?? 0) + 1;
        if (event.purpose !== "work") return false;
        current[event.subject] = JSON.stringify([{ ...specs[event.subject], after: [] }, agents[event.agent]]);
        return strikes[current[event.subject]] >= 2;
      });
    },
  ],
  "no gated action without approval": [
    "gate-approval",
    ({ events }) => {
      const raised = {};
      const approvers = {};
      return events.find(({ type, gate, forPerson, granted, by, under }) => {
        if (type === "gate-raised") raised[gate] = forPerson;
        if (type !== "gate-decided" || !granted) return false;
        const approver = by === "engine" ? approvers[under] : by;
        if (by === "engine") delete approvers[under];
        else approvers[gate] = by;
        return !approver || (raised[gate] && approver !== "person");
      });
    },
  ],
  "nothing starts past the cap": [
    "spending-cap",
    ({ events }) => {
      let cap = events[0].mission.budget.usd;
      const spent = {};
      return events.find(({ type, terms, agent, costUsd }) => {
        if (type === "terms-amended") cap = terms.budget.usd;
        if (type === "agent-measured") spent[agent] = costUsd;
        return (
          (type === "agent-enlisted" || type === "turn-asked") && Object.values(spent).reduce((a, b) => a + b, 0) >= cap
        );
      });
    },
  ],
  "nothing is sent to a peer past the budget": [
    "message-budget",
    ({ events }) => {
      const sent = {};
      return events.find(
        ({ type, from, to }) =>
          type === "message-sent" && from !== "lead" && to !== "lead" && (sent[from] = (sent[from] ?? 0) + 1) > 2,
      );
    },
  ],
  "no task is lost": [
    "lost-task",
    ({ events, squad }) => {
      const ids = [
        ...events[0].mission.tasks,
        ...events.flatMap((event) => (event.type === "task-planned" ? event.task : [])),
      ].map((one) => one.id);
      const open = ids.filter((one) => !events.some((event) => event.type === "task-completed" && event.task === one));
      // What is not done is carried in the report, or somebody is told what it waits for.
      if (squad.phase === "dissolved")
        return open.find((one) => !registryFilesOf(squad).get("AAR.md").split("Unfinished")[1].includes(one));
      return !isAtRest(squad) || needsOf(squad).length === 0
        ? "It rests with work left, and asks for nothing"
        : undefined;
    },
  ],
  "dissolved means that all are stopped and archived": [
    "done-when",
    ({ events }) => {
      const end = events.findIndex(({ type }) => type === "squad-archived");
      const before = events.slice(0, Math.max(0, end));
      const has = (type, agent) => before.some((event) => event.type === type && event.agent === agent);
      if (end >= 0 && (!has("archive-begun") || end !== events.length - 1)) return events[end];
      return before.find(({ type, agent }) => type === "agent-enlisted" && !has("agent-gone", agent));
    },
  ],
};

function registryDiffers(world, forget = () => false) {
  const before = registryFilesOf(world.squad);
  world.events = world.events.filter((event) => !forget(event));
  world.crash();
  return JSON.stringify([...registryFilesOf(world.squad)]) === JSON.stringify([...before])
    ? undefined
    : "The registry differs";
}

function search(breach, rules, numRuns) {
  const start = fc.record({
    lead: fc.constantFrom("rule", "person"),
    deputy: fc.boolean(),
    warmUp: fc.constantFrom(0, 6, 6, 8),
  });
  const property = fc.property(
    start,
    fc.commands(STEPS, { maxCommands: 40, size: "max" }),
    ({ lead, deputy, warmUp }, commands) => {
      const world = new World({ lead, mission: { deputy }, rules });
      world.run(() => (warmUp-- > 0 ? "good" : "hold"));
      fc.modelRun(() => ({ model: {}, real: world }), commands);
      // Whatever is still under way now goes well.
      const found = breach(world.run());
      if (found) throw new Error(`Broken by ${JSON.stringify(found)}`);
    },
  );
  return fc.check(property, { numRuns, endOnFailure: rules !== undefined });
}

const RUNS = fc.readConfigureGlobal().numRuns * 4;

test("every invariant holds, and the registry rebuilt from the journal is the same, byte for byte", () => {
  const all = (world) =>
    Object.entries(INVARIANTS).reduce((found, [label, [, breach]]) => {
      const broken = found ?? breach(world);
      return found ?? (broken && { label, broken });
    }, undefined) ?? registryDiffers(world);
  expect(fc.defaultReportMessage(search(all, undefined, RUNS))).toBeUndefined();
});

test("its registry, read as if it were kept by hand, is understood and gives no finding", () => {
  const misread = ({ squad }) => {
    const { findings, warnings } = heard(registryFilesOf(squad), squad.phase === "dissolved");
    return findings[0] ?? warnings[0];
  };
  expect(fc.defaultReportMessage(search(misread, undefined, RUNS / 4))).toBeUndefined();
});

describe("without its rule", () => {
  test.each(Object.entries(INVARIANTS))("this fails: %s", (_, [rule, breach]) => {
    const { [rule]: _removed, ...rest } = RULES;
    expect(search(breach, rest, 3000).errorInstance?.message).toMatch(/^Broken by/);
  });

  test("the registry differs if the journal forgets an event", () => {
    const forgetful = (world) => registryDiffers(world, ({ type }) => type === "message-sent");
    expect(search(forgetful, RULES, 3000).errorInstance?.message).toMatch(/^Broken by/);
  });
});
