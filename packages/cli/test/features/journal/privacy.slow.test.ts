import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { ENCODINGS, put, putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { grow, history, scripted } from "../../../../engine/test/support/histories.ts";
import { asking, DAY, Home } from "../../../../engine/test/support/home.ts";
import { READ_TOOLS } from "../../../src/servers/mcp/read-tools.ts";
import { Bounded } from "../../../src/shell/mcp/tool.ts";
import { connect } from "../../support/mcp-client.ts";

afterEach(() => vi.useRealTimers());

function twoProjects() {
  const home = new Home();
  const vault = putAll(join(home.path, "vault"), SHOP);
  const open = home.session().play("/scope").save();
  const secret = home.session({ cwd: vault }).play("/scope").save();
  return { home, vault, open, secret };
}

const idsIn = (list) => list.map(({ id }) => id);
const whole = (answer) => (answer instanceof Bounded ? answer.make(Math.max(1, answer.longest)) : answer);

test("whether a private project exists changes no answer that an outsider gets", async () => {
  const where = fc.constantFrom("beside", "inside");
  await fc.assert(
    fc.asyncProperty(history, history, where, fc.nat(10), async (open, secret, place, days) => {
      vi.setSystemTime(START + days * DAY);
      const home = new Home();
      const vault = join(place === "beside" ? home.path : home.project, "vault");
      const own = scripted(home, open);
      const hidden = scripted(home, secret, { cwd: vault });
      // A session can be carried from one project into another, in both directions.
      const carriedIn = own.sessions[0].fork();
      const carriedOut = hidden.sessions[0].fork();
      for (const [fork, cwd] of [
        [carriedIn, vault],
        [carriedOut, home.project],
      ]) {
        for (const record of fork.records) record.cwd = cwd;
        Object.assign(fork, { cwd, path: home.session({ cwd, id: fork.id }).path }).play("/build");
      }
      const targets = [...idsIn([...own.sessions, ...hidden.sessions, carriedIn]), "0", "last"];
      const projects = [undefined, "vault", vault, "shop"];
      const answers = async () => {
        const follower = await asking(home, { fresh: true });
        const all = [];
        for (const tool of READ_TOOLS) {
          const named = /summary|postmortem/.test(tool.name) ? targets.map((id) => ({ agent: id, target: id })) : [];
          for (const input of [...projects.map((project) => ({ project, agent: "0" })), ...named])
            all.push(await tool.answer(input, follower).then(whole, ({ message }) => message));
        }
        await follower.close();
        return all;
      };

      for (const entry of own.files) grow(entry);
      carriedOut.save();
      const without = await answers();
      putAll(vault, { ...SHOP, ".git/HEAD": "", ".planning/PLAN.md": "- [x] secret\n", "PROMPT.md": "Go on.\n" });
      for (const entry of hidden.files) grow(entry);
      carriedIn.save();
      home.configure(`private: [${JSON.stringify(vault)}]\n`);
      expect(await answers()).toEqual(without);

      // The same questions do tell the difference when it is not private.
      home.configure("");
      expect(await answers()).not.toEqual(without);
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) },
  );
});

test("its own agents see it and no other, and who is asking comes from where the server starts", async () => {
  const { home, vault, open, secret } = twoProjects();
  const outsider = await connect(home);
  const insider = await connect(home, join(vault, ".claude"));
  expect(idsIn((await outsider.ask("list_agents")).agents)).toEqual([open.id, secret.id]);

  // Servers that are already running follow the change.
  expect(home.json(["project", "private"], { cwd: vault })).toEqual({ project: vault, private: true, changed: true });
  for (const [{ ask, refusal }, own, other, otherProject] of [
    [outsider, open, secret, vault],
    [insider, secret, open, home.project],
  ]) {
    expect(idsIn((await ask("list_agents")).agents)).toEqual([own.id]);
    expect(await refusal("get_workflow", { project: otherProject })).toBe(
      await refusal("get_workflow", { project: "/no" }),
    );
    expect(await refusal("get_agent_summary", { agent: other.id })).toBe(
      await refusal("get_agent_summary", { agent: "no" }),
    );
    expect(await refusal("get_postmortem", { target: other.id })).toBe(
      await refusal("get_postmortem", { target: "no" }),
    );
  }
});

test("--all leaves it out unless asked, and a person sees it from inside", () => {
  const { home, vault, open, secret } = twoProjects();
  home.configure("private: [~/vault]\n");
  for (const [command, list] of [
    ["replay", "sessions"],
    ["agents", "agents"],
  ]) {
    const seen = (args, cwd = home.project) => idsIn(home.json([command, ...args], { cwd })[list]).sort();
    expect(seen(["--all"])).toEqual([open.id]);
    expect(seen(["--all", "--private"])).toEqual([open.id, secret.id]);
    expect(seen([], vault)).toEqual([secret.id]);
    expect(home.escouade([command, "--all"], { cwd: vault }).stderr).toContain("This project is private");
    expect(home.escouade([command, "--all"]).stderr).toBe("");
  }
  expect(home.escouade(["replay", secret.id])).toMatchObject({ status: 1 });
});

test("a repository is private with its worktrees, and stays so when it is moved", async () => {
  const home = new Home();
  const tree = join(home.path, "tree");
  home.git("init", "-q");
  home.git("commit", "-q", "--allow-empty", "-m", "Start");
  home.git("worktree", "add", "-q", tree);
  home.session({ cwd: tree }).play("hello").save();
  home.session().play("hello").save();
  const seen = () => home.json(["replay", "--all"], { cwd: home.path }).sessions.length;
  expect(seen()).toBe(2);
  home.configure(`private: [${JSON.stringify(tree)}]\n`);
  expect(seen()).toBe(0);

  home.configure(`private: [${JSON.stringify(home.project)}]\n`);
  const moved = join(home.path, "moved");
  renameSync(home.project, moved);
  home.session({ cwd: moved }).play("hello").save();
  expect(seen()).toBe(0);
});

test.each(Object.entries(ENCODINGS))("the settings keep their comments, saved as %s", (_, encode) => {
  const home = new Home();
  const file = join(home.data, "config.yml");
  put(file, encode("# mine\nprivate:\n  - /elsewhere # déjà\nlater: 1\n"));
  expect(home.json(["project", "private"]).changed).toBe(true);
  expect(readFileSync(file, "utf8")).toBe(`# mine\nprivate:\n  - /elsewhere # déjà\n  - ${home.project}\nlater: 1\n`);
});

test("making it private or public twice changes nothing, and what cannot be done is refused", () => {
  const home = new Home();
  const changes = ["private", "private", "public", "public"].map((verb) => home.json(["project", verb]).changed);
  expect(changes).toEqual([true, false, true, false]);
  expect(home.json(["project", "private", "--project", "typo"], { cwd: home.path }).error).toMatch(
    /There is no folder/,
  );

  home.configure(`private: [${JSON.stringify(home.path)}]\n`);
  expect(home.json(["project", "public"]).error).toContain(`is private because ${home.path} is`);
  home.configure("private: [shop]\n");
  expect(home.json(["replay", "--all"]).error).toMatch(/line 1: private\.0: Expected a folder's full path/);
});
