// `ui --everyone`, in a real browser.
import { afterAll, beforeAll, expect, test } from "vitest";
import { demoHome } from "../../../engine/test/support/journals.ts";
import { faultsOf, follow, launch, panel, textOf } from "../../../web/test/browser.ts";
import { served } from "../support/served-ui.ts";
import { machine, nearly, useCluster } from "./team.ts";

const cluster = useCluster();
let browser;
beforeAll(async () => void (browser = await launch()), 60_000);
afterAll(() => browser?.close());

test("a project's page and a run's timeline have the figures of the machine's own page", async () => {
  const database = cluster.database();
  const owner = machine(database, "one", "desk", await demoHome());
  const viewer = machine(database, "two");
  owner.configure("sharing: { excerpts: true }");
  await owner.sync();
  const [own, shared] = await Promise.all([served(owner), served(viewer, ["--everyone", "--port", "0"])]);
  const pageOf = async (ui) => {
    const { id } = (await ui.get("overview")).projects.find(({ name }) => name === "shop");
    const { project, work, runs: latest, causes, moreWork, workflows } = await ui.get(`project?id=${id}&limit=12`);
    const { pieces, sessions, runs, costUsd, reworkUsd, brokenRules, weeks } = project;
    const { lanes } = await ui.get(`subject?id=${work.toSorted((a, b) => b.costUsd - a.costUsd)[0].id}`);
    return {
      pieces,
      causes,
      latest: latest.map((row) => ({ ...row, people: [], findings: 0 })),
      sessions,
      runs,
      costUsd,
      reworkUsd,
      brokenRules,
      weeks,
      moreWork,
      lanes,
      work: work.map((row) => ({ ...row, people: [], findings: 0 })),
      workflows: workflows.map(({ steps, ways }) => ({ steps, ways })),
    };
  };
  expect(await pageOf(shared)).toEqual(nearly(await pageOf(own)));
  expect(await shared.act({ type: "cancel agent", agent: "any" })).toMatchObject({
    error: expect.stringContaining("only be looked at"),
  });
});

test("the page shows people and machines, follows a sync, and leads to anybody's run", async () => {
  const database = cluster.database();
  const owner = machine(database, "one", "desk", await demoHome());
  const viewer = machine(database, "<b>two</b>", "ci");
  await owner.sync();
  const page = await browser.open((await served(viewer, ["--everyone", "--port", "0"])).url);
  await textOf(panel(page, "Machines")).toMatch(/desk one \d+/);
  viewer.session({ at: Date.now() }).play("/scope", "/design").save();
  await viewer.sync();
  await textOf(panel(page, "People")).toContain("<b>two</b>");
  expect(await faultsOf(page)).toEqual([]);

  await follow(panel(page, "Projects"), "shop");
  await panel(page, "Work").getByRole("link").first().click();
  await textOf(page.locator(".heading")).toContain("<b>two</b> on ci");
  await page.getByRole("slider", { name: "Instant" }).waitFor();
  await follow(page, "Over all its runs");
  await textOf(panel(page, "Returns")).toContain("check → build");
  expect(await page.getByRole("textbox").count()).toBe(0);
});
