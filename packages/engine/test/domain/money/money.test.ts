import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ENCODINGS, put } from "../../../../../test/support/scratch.ts";
import { Home, replayed, staysOf } from "../../support/home.ts";

const NOVA = { model: "house-nova-9" };
const costs = (postmortem) => staysOf(postmortem).map(({ costUsd }) => costUsd);

test("a model with no price is unpriced, never $0", async () => {
  const postmortem = await replayed((s) => s.play("/scope").type("/design").reply("a", NOVA));
  expect(costs(postmortem)).toEqual([0.00183, null]);
  expect(postmortem.totals).toMatchObject({ costUsd: 0.00183, unpricedRequests: 1, tokens: { output: 200 } });
  expect(postmortem.warnings).toEqual([
    expect.stringContaining("No price for 1 request to house-nova-9, so the cost is incomplete"),
  ]);
});

test.each([
  ["claude-opus-9-20290101", "claude-opus-9"],
  ["claude-9-opus-thinking-high-fast", "claude-opus-9-fast"],
])("%s is a marked estimate, until the key that the warning names is set", async (model, key) => {
  const home = new Home();
  home.session({ model }).play("/scope").save();
  const { totals, missingPrices, warnings } = await home.replay();
  expect(totals.costUsd).toBeGreaterThan(0);
  expect(totals).toMatchObject({ estimatedUsd: totals.costUsd, unpricedRequests: 0 });
  expect(missingPrices).toMatchObject([{ key, basis: "relative", relative: "claude-opus-5-6", requests: 1 }]);
  expect(warnings).toEqual([expect.stringContaining(`set \`${key}\` under`)]);

  home.configure(`prices:\n  ${key}: { input: 10, output: 0 }\n`);
  expect(await home.replay()).toMatchObject({ totals: { costUsd: 0.0011, estimatedUsd: 0 }, warnings: [] });
});

test("an override comes before the harness's figure, which comes before the table", async () => {
  const home = new Home();
  home.session().type("/scope").reply("a", { costUSD: 0.5 }).type("/design").reply("a", { costUSD: 0 }).save();
  expect(costs(await home.replay())).toEqual([0.5, 0.00183]);
  home.configure("prices:\n  claude-sonnet-4-5: { input: 100, output: 1000, cacheRead: 1 }\n");
  expect(costs(await home.replay())).toEqual([0.102, 0.102]);
});

describe("the harness's session total", () => {
  test("is shared out by tokens among the unpriced requests before it, and never added up", async () => {
    const postmortem = await replayed((s) => {
      s.type("/scope").reply("a", NOVA).total(0.2, undefined, NOVA.model);
      s.type("/design")
        .reply("a", { ...NOVA, tokens: { cacheRead: 3220 } })
        .play("/build");
      return s
        .total(0.8, undefined, "house-nova-9[1m]")
        .total(0.8, undefined, "house-nova-9[1m]")
        .type("/check")
        .reply("a", NOVA);
    });
    // The two spellings are totalled apart, so together they come to $1.
    expect(costs(postmortem)).toEqual([0.25, 0.75, 0.00183, null]);
    expect(postmortem.totals.estimatedUsd).toBe(1);
  });

  test("of a fork leaves out what it inherited", async () => {
    const home = new Home();
    const parent = home.session(NOVA).play("/scope").total(0.3).save();
    parent.fork().play("/design").total(1).save();
    home
      .session(NOVA)
      .play("/scope")
      .fork()
      .play("/build")
      .total(1, { input: 40, output: 400, cacheRead: 4000, cacheWrite: 0 })
      .save();
    const byStep = Object.fromEntries(staysOf(await home.replay()).map(({ step, costUsd }) => [step, costUsd]));
    expect(byStep).toEqual({ scope: 0.3, design: 0.7, build: 0.25 });
  });
});

describe("config.yml", () => {
  const priced = () => {
    const home = new Home();
    home.session(NOVA).play("go").save();
    return home;
  };

  test.each(Object.entries(ENCODINGS))("can be saved as %s, with sections of later versions", async (_, encode) => {
    const home = priced();
    home.configure(encode("# prix à jour\nlater: [a]\nprices:\n  House-Nova-9:\n    input: 10\n    output: 0\n"));
    expect(await home.replay()).toMatchObject({
      totals: { costUsd: 0.0011 },
      warnings: [expect.stringContaining('"later" in config.yml')],
    });
  });

  test.each([
    ["prices:\n  m:\n    input: cheap\n    output: 1\n", /config\.yml, line 3: prices\.m\.input: Expected number/],
    ["prices:\n  m: { input: 1 }\n", /line 2: prices\.m\.output: Missing key/],
    ["prices:\n  m:\n    input: 1\n    output: 1\n    cache_read: 1\n", /line 5: prices\.m\.cache_read/],
    ["prices:\n  m: { input: -1, output: 1 }\n", /line 2: prices\.m\.input: .*greater than or equal to 0/],
    ["a: 1\nprices: [\n", /line 3: /],
    ["just words", /line 1: Expected settings/],
  ])("%j is refused with its line", async (text, message) => {
    const home = priced();
    home.configure(text);
    await expect(home.replay()).rejects.toThrow(message);
  });
});

describe("prices update", () => {
  const model = {
    id: "house-nova-9",
    match: { equals: "house-nova-9" },
    prices: { input_mtok: 1000, output_mtok: 0, cache_read_mtok: 0 },
  };
  const table = JSON.stringify([
    {
      id: "anthropic",
      name: "Anthropic",
      api_pattern: "x",
      model_match: { or: [{ contains: "claude" }, { contains: "house" }] },
      models: [model],
    },
  ]);

  async function serving(status, body) {
    const server = createServer((_, response) => response.writeHead(status).end(body));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => server.close());
    return `http://127.0.0.1:${server.address().port}/data.json`;
  }

  test("prices past history, and keeps the bundled models", async () => {
    const home = new Home();
    home.session().play("/scope").type("/design").reply("a", NOVA).save();
    expect(costs(home.json(["replay"]))).toEqual([0.00183, null]);
    expect(await home.start(["prices", "update", "--from", await serving(200, table)])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("1 model"),
    });
    expect(costs(home.json(["replay"]))).toEqual([0.00183, 0.01]);
  });

  test.each([
    [503, table, "the server answered 503"],
    [200, "<html>", "it is not JSON"],
    [200, "[{}]", "it is not a genai-prices table"],
  ])("saves nothing from %d %s", async (status, body, reason) => {
    const home = new Home();
    expect(await home.start(["prices", "update", "--from", await serving(status, body)])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
    expect(existsSync(join(home.data, "prices.json"))).toBe(false);
  });

  test("takes a file, for a machine with no network", () => {
    const home = new Home();
    expect(home.json(["prices", "update", "--from", put(join(home.path, "data.json"), table)])).toMatchObject({
      models: 1,
    });
  });
});
