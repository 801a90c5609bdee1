import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { onDisk } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { describe, expect, test } from "vitest";
import { ENCODINGS, putAll } from "../../../../../test/support/scratch.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { registryFilesOf } from "../../../src/project-files/registry/files.ts";
import { Journal } from "../../../src/store/journal/journal.ts";
import { Home } from "../../support/home.ts";
import { CLEAN, lines } from "../../support/kept-registry.ts";
import { World } from "../../support/squad-world.ts";

const REQUEST_USD = 0.00183;
const BROKEN = { ...CLEAN, "msg-log.md": lines("10:00 tiler → agent_k4 — ping") };

const replayFolder = (home, folder, more) =>
  home.replay({ fresh: true, target: folder, targetFolder: folder, ...more });
const broken = (findings) => findings.filter(({ isBrokenRule }) => isBrokenRule);
const kinds = ({ findings }) => broken(findings).map(({ kind }) => kind);

describe("a hand-kept registry", () => {
  test.each([
    [".escouade/csv", ".escouade/csv"],
    [".escouade/csv", ".escouade"],
    [".escouade", ".escouade"],
    [".escouade", "."],
    [".escouade-archive/csv-2026-03-02", ".escouade-archive/csv-2026-03-02"],
    [".escouade-archive/all-2026-03-02/csv", ".escouade-archive"],
    ["copied", "copied"],
  ])("in %s is found from %s", async (place, asked) => {
    const home = new Home({});
    const folder = putAll(join(home.project, place), BROKEN);
    expect(await replayFolder(home, join(home.project, asked))).toMatchObject({
      sessions: [],
      squads: [{ name: "csv-export", source: "registry", folder, costUsd: null }],
      findings: [{ kind: "retired-id", evidence: [{ file: join(folder, "msg-log.md"), line: 1, at: null }] }],
      warnings: [],
    });
  });

  test.each(Object.entries(ENCODINGS))("is read as %s", async (_, encode) => {
    const home = new Home({});
    const files = Object.entries(BROKEN).map(([file, text]) => [file, encode(text)]);
    const postmortem = await replayFolder(home, putAll(join(home.project, ".escouade"), Object.fromEntries(files)));
    expect([kinds(postmortem), postmortem.warnings]).toEqual([["retired-id"], []]);
  });

  test("names a file that it cannot read, and a folder that holds no registry", async () => {
    const home = new Home({ "docs/tasks.md": "- [ ] Shop" });
    const { "inbox.md": _, ...rest } = CLEAN;
    const folder = putAll(join(home.project, ".escouade"), rest);
    mkdirSync(join(folder, "inbox.md"));
    expect((await replayFolder(home, folder)).warnings).toEqual([`Cannot read ${folder}/inbox.md: it is not a file.`]);
    await expect(replayFolder(home, join(home.project, "docs"))).rejects.toThrow("docs holds no squad's registry");
  });

  test("of a private project is hidden from outside it", async () => {
    const home = new Home({});
    const folder = putAll(join(home.path, "secret", ".escouade"), BROKEN);
    home.configure(`private: [${join(home.path, "secret")}]`);
    await expect(replayFolder(home, folder)).rejects.toThrow("is in a private project");
    expect(kinds(await replayFolder(home, folder, { audience: "everything" }))).toEqual(["retired-id"]);
  });

  test("is printed, fails --check, and is left as it was", () => {
    const home = new Home({});
    putAll(join(home.project, ".escouade-archive", "csv-2026-03-02"), BROKEN);
    const stamps = () =>
      readdirSync(home.project, { recursive: true }).map((file) => [file, statSync(join(home.project, file)).mtimeMs]);
    const before = stamps();
    const { status, stdout } = home.escouade(["replay", ".escouade-archive", "--check"]);
    expect([status, stamps()]).toEqual([1, before]);
    expect(stdout).toMatchInlineSnapshot(`
      "shop · csv-export · squad, from its files
      Complete after 1 h 30, with 3 of 3 tasks done. 1 broken rule.

      ! tiler wrote to agent_k4 (mason), which had been retired. Its successor was
        agent_k9.
        → Tell every peer the successor's id at a rotation, and write to codenames.
        .escouade-archive/csv-2026-03-02/msg-log.md:1

      stand-up 10m → run 40m → rotate → run 40m → dissolve → dissolved

      teammate  agent     archetype    model   status   messages
      forge     agent_f1  forge        strong  stopped
      mason     agent_k4  implementer  flash   retired
      mason v2  agent_k9  implementer  flash   stopped         3
      tiler     agent_t1  implementer  flash   stopped         1

      task                     owner  status
      T1    Write the encoder  mason  completed
      T2    Document it        tiler  completed
      T3    Add retry logic    mason  completed

      strike    mason  T1: streaming writer failed
      strike    mason  T1: streaming writer failed
      rotation  mason  mason rotated to v2; successor agent_k9; peers notified

      rotated       served  strikes
      mason before     45m        2
      mason after      40m        0

      exit criteria
      ✓ npm test passes
      ✓ The export is documented

      Read from .escouade-archive/csv-2026-03-02, which shows no cost.
      Only a squad that Escouade ran shows what set its finish time, what coordination
      cost and who left their files.
      "
    `);
  });
});

describe("an agent team", () => {
  const spawn = (lead, name, team = "export") => {
    lead.ask("Agent", { name, subagent_type: "implementer", prompt: "Work." });
    lead.result({ status: "teammate_spawned", name, team_name: team });
    const meta = { agentType: name, customAgentType: "implementer", taskKind: "in_process_teammate" };
    return lead.child({ meta }).user("Work.");
  };
  const send = (from, to, message = "Look.") => from.ask("SendMessage", { to, message }).result({ success: true });
  const update = (by, input, result = { success: true }) =>
    by.ask("TaskUpdate", { taskId: "1", ...input }).result(result);
  const fail = (by) =>
    update(
      by,
      { status: "completed" },
      { success: false, error: "TaskCompleted hook feedback:\n[npm test]: 2 failed" },
    );
  const shutDown = (lead, name) => {
    send(lead.wait(600_000), name, { type: "shutdown_request" });
    return lead.user(`<teammate-message teammate_id="${name}">{"type":"shutdown_approved"}</teammate-message>`);
  };
  async function played(script, request = { target: "export" }) {
    const home = new Home({});
    const lead = home.session().type("Build the export");
    lead.ask("TaskCreate", { subject: "Write the encoder" }).result({ task: { id: "1" } });
    script(lead, spawn(lead, "ada"), spawn(lead, "bo"), home);
    lead.reply().save();
    return { ...(await home.replay({ fresh: true, ...request })), home, lead };
  }

  test("that keeps the rules gets only advice, and each teammate has its cost", async () => {
    const { findings, squads } = await played((lead, ada, bo) => {
      update(fail(fail(ada.write("src/a.ts"))), { description: "Buffer the rows" });
      update(ada, { status: "completed" });
      for (let count = 0; count < 15; count++) send(bo, "ada");
      send(bo, "team-lead", { type: "shutdown_response" });
      shutDown(lead, "ada");
      bo.at = lead.at;
      bo.write("src/a.ts");
      shutDown(lead, "bo");
    });
    expect(findings.map(({ kind }) => kind)).toEqual(["unchecked-edit"]);
    expect(squads).toMatchObject([
      {
        source: "team",
        outcome: "complete",
        roster: [
          { name: "ada", archetype: "implementer", status: "stopped", costUsd: expect.closeTo(5 * REQUEST_USD, 8) },
          { name: "bo", costUsd: expect.closeTo(17 * REQUEST_USD, 8) },
        ],
        tasks: [
          { title: "Write the encoder", owner: "ada", strikes: [{ reason: "2 failed" }, { reason: "2 failed" }] },
        ],
      },
    ]);
  });

  test("gives each broken rule with the transcript's line", async () => {
    const { findings, lead } = await played((leader, ada, bo) => {
      fail(fail(fail(ada.write("src/[id].ts"))));
      bo.wait(60_000).write("src/[id].ts");
      for (let count = 0; count < 16; count++) send(bo, "team-lead");
      send(shutDown(leader, "ada"), "ada").ask("TeamDelete", {}).result({ success: true });
    });
    const [own, , ada, , bo] = lead.files().map(([path]) => path);
    expect(
      broken(findings).map(({ kind, evidence: [{ file, line }], message }) => [kind, file, line, message]),
    ).toEqual([
      ["third-attempt", ada, 9, "ada tried task 1 a third time, with no change of task, teammate or model."],
      ["two-owners", bo, 3, "bo and ada both owned src/[id].ts."],
      ["message-budget", bo, 35, "bo sent 16 messages; the budget is 15."],
      ["retired-id", own, 12, "lead wrote to ada, which had been stopped."],
      ["criteria-unmet", own, 14, 'The squad was dissolved with 1 of 1 exit criteria unmet: "Write the encoder".'],
    ]);
  });

  test("may write to a name that was spawned again", async () => {
    const { findings, squads } = await played((lead, ada) => {
      fail(fail(ada));
      fail(spawn(shutDown(lead, "ada"), "ada"));
      send(lead, "ada");
    });
    expect([findings, squads[0].rotations.length]).toEqual([[], 1]);
  });

  test("has the sessions of teammates that run apart, and is found by its lead and in its project", async () => {
    const { home, lead, sessions, squads } = await played((leader, ada, _, at) => {
      spawn(leader, "cy");
      leader.children.pop();
      const cy = at.session({ at: leader.at }).type("Work.").write("a.ts");
      for (const record of cy.records) Object.assign(record, { teamName: "export", agentName: "cy" });
      cy.save();
      ada.write("a.ts");
      at.session().play("Other work").save();
    });
    expect(squads[0].sessions).toEqual(sessions.map(({ id }) => id));
    expect(sessions).toHaveLength(2);
    for (const target of [lead.id, undefined]) expect(kinds(await home.replay({ target }))).toEqual(["two-owners"]);
    expect(await home.replay({ window: { since: START + 3_600_000, until: Number.POSITIVE_INFINITY } })).toMatchObject({
      squads: [],
      findings: [],
    });
  });
});

describe("a squad that Escouade ran", () => {
  async function ran() {
    const home = new Home({});
    const world = new World();
    const isFirstMason = () => world.squad.seats.get("mason").members.length === 1;
    world.run(({ what, name }) => (what === "check" && name === "T1" && isFirstMason() ? "bad" : "good"));
    const archive = putAll(
      join(home.project, ".escouade-archive", "export"),
      Object.fromEntries(registryFilesOf(world.squad)),
    );
    const events = JSON.parse(
      JSON.stringify(world.events).replaceAll("/shop/archive", archive).replaceAll('"/shop', `"${home.project}`),
    );
    const append = Effect.flatMap(Journal, (journal) =>
      journal.append({ stream: "squad squad_1", expectedVersion: 0, events }),
    );
    await home.run(Effect.provide(append, onDisk));
    const masons = world.squad.seats.get("mason").members.map(({ session }) => session);
    for (const id of [...masons, "stranger"]) home.session({ id }).play(`Work as ${id}`).save();
    return { home, archive, masons };
  }

  test("is told from the journal, at its sessions' cost, by name, id or folder", async () => {
    const { home, archive, masons } = await ran();
    for (const request of [{ target: "export" }, { target: "squad_" }, { target: archive, targetFolder: archive }]) {
      const { squads, sessions, totals, findings } = await home.replay(request);
      expect([sessions.map(({ id }) => id), totals.costUsd, findings]).toEqual([masons, 2 * REQUEST_USD, []]);
      expect(squads).toMatchObject([
        { source: "journal", outcome: "complete", folder: archive, costUsd: 2 * REQUEST_USD },
      ]);
      expect(squads[0].phases.map(({ phase }) => phase)).toEqual(["stand-up", "run", "rotate", "run", "dissolve"]);
    }
    expect((await home.replay()).squads).toHaveLength(1);
    expect(await replayFolder(home, archive)).toMatchObject({
      squads: [{ source: "registry", outcome: "complete" }],
      findings: [],
      warnings: [],
    });
  });

  test("is hidden with its private project", async () => {
    const { home } = await ran();
    home.configure(`private: [${home.project}]`);
    expect((await home.replay({ folder: home.path, all: true })).squads).toEqual([]);
    await expect(home.replay({ folder: home.path, target: "export" })).rejects.toThrow(
      "No piece of work, session, run, squad",
    );
  });
});
