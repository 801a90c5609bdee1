// Secrets are planted wherever text comes in, and looked for wherever anything is kept or shown.

import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parseObject } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { slotsOf } from "../../../test/support/mutations.ts";
import { recordHook } from "../../../test/support/record-hook.ts";
import { put, scratch } from "../../../test/support/scratch.ts";
import { KEYS, leaksIn, SECRETS } from "../../../test/support/secrets.ts";
import { filesUnder } from "../../engine/src/admin/conformance/sample.ts";
import { Normaliser } from "../../engine/src/control/acp/normaliser.ts";
import { appendToSpool } from "../../engine/src/store/ingest/spool.ts";
import { Recording } from "../../engine/test/support/recordings.ts";
import { adapters } from "../src/shell/adapters.ts";
import { AgentHome, script } from "./support/agent-home.ts";
import { collector } from "./support/collector.ts";
import { connect } from "./support/mcp-client.ts";
import { served } from "./support/served-ui.ts";

const TEXTS = Object.values(SECRETS).map(({ text }) => text);
const FREE_TEXT =
  /^(?:text|content|\w*prompt|\w*message|\w*title|thread_name|summary|description|subject|args|arguments|command|command_args|cmd|input|\w*output|stdout|stderr|error|reason|result|tool_response)$/i;
const FILE_NAME = /^(?:file_?)?path$/i;

/** Gives a function that adds the next secret to each free text of a record, and a key to the name of each source file. */
function planter() {
  let count = 0;
  const plant = (record) => {
    for (const [holder, key] of slotsOf(record)) {
      const text = holder[key];
      if (typeof text !== "string") continue;
      const inner = parseObject(text);
      if (inner) holder[key] = JSON.stringify(plant(inner));
      else if (FILE_NAME.test(key)) holder[key] = text.replace(/\.js$/, `.${KEYS.GitHub.text}.js`);
      else if (FREE_TEXT.test(key)) {
        const end = text.includes("</command-args>") ? /(?=<\/command-args>)/ : /$/m;
        holder[key] = text.replace(end, ` ${TEXTS[count++ % TEXTS.length]} `);
      }
    }
    return record;
  };
  return plant;
}

/** Each place that holds a secret, with its kinds. */
const leaksAmong = (places) =>
  Object.entries(places).flatMap(([place, content]) => leaksIn(content).map((kind) => `${place}: ${kind}`));
const filesOf = ({ data }) =>
  Object.fromEntries(filesUnder(data).map((path) => [relative(data, path), readFileSync(path)]));

async function printed(home, commands) {
  const outputs = commands.map(async (command) => {
    const { status, stdout, stderr } = await home.start(command.split(" "));
    expect([command, status === 0 || stderr]).toEqual([command, true]);
    return [command, stdout + stderr];
  });
  return Object.fromEntries(await Promise.all(outputs));
}

test("no secret in any harness's transcripts, hooks or stream is kept or shown", async () => {
  const home = new Recording({});
  for (const adapter of adapters) {
    const { hooks, frames, rewrite } = await home.add(adapter);
    const plant = planter();
    rewrite((line) => JSON.stringify(plant(JSON.parse(line))));
    for (const call of hooks) recordHook(adapter, plant(call), home.installation().host, home.data);
    const normaliser = new Normaliser(adapter.dialect);
    appendToSpool(
      home.data,
      adapter.harness,
      0,
      frames.flatMap((frame) => normaliser.read(plant(frame)).facts),
      "acp",
    );
  }
  const { sessions } = await home.replay();
  for (const { harness } of adapters)
    expect(JSON.stringify(sessions.filter((session) => session.harness === harness))).toContain("[secret]");

  const page = join(scratch(), "page.html");
  const formats = ["", " --json", " --markdown", " --csv", ` --html ${page}`];
  const receiver = await collector();
  const [shown, server, { ask }] = await Promise.all([
    printed(home, [...formats.map((format) => `replay${format}`), "export", `export --otlp ${receiver.url}`]),
    served(home),
    connect(home),
  ]);
  const overview = await server.get("overview");
  const answers = [
    overview,
    await server.get("board"),
    await ask("get_postmortem"),
    await ask("list_agents"),
    receiver.spans,
  ];
  expect(receiver.spans).not.toEqual([]);
  // While the server runs, the write-ahead log is still there.
  const kept = filesOf(home);
  expect(Object.keys(kept)).toContain("journal.db-wal");
  expect(leaksAmong({ ...kept, ...shown, page: readFileSync(page), answers: JSON.stringify(answers) })).toEqual([]);
});

test("no secret that a spawned agent says, runs or is refused is kept or shown, but for its task and its result", async () => {
  const crew = new AgentHome();
  const steps = [
    ...TEXTS.flatMap((text) => [{ say: `Found ${text.slice(0, 25)}` }, { say: `${text.slice(25)}\n` }]),
    ...TEXTS.flatMap((text) => [{ propose: `echo ${text}` }, { junk: `${text}\n` }]),
    { write: [`../${KEYS.GitHub.text}.txt`, TEXTS.join("\n")] },
    { propose: `git push https://me:${KEYS.GitLab.text}@git.example.test/shop`, unasked: true },
    { message: ["last", "Nothing more."] },
  ];
  const cues = [
    { on: "Look", steps },
    { on: "Fail", steps: [{ error: `Bad key ${KEYS.OpenAI.text}` }] },
  ];
  put(join(crew.path, "cues.json"), JSON.stringify(cues));
  const ids = [await crew.spawn("Look around."), await crew.spawn("Fail.")];
  const done = await crew.outcome(ids[0]);
  const failed = await crew.outcome(ids[1]);
  expect(done.result).toBe("Nothing more.");
  expect(JSON.stringify(failed)).toContain("Bad key [secret]");
  const kept = filesOf(crew);
  expect(Buffer.concat(Object.values(kept)).toString()).toContain("Found [secret]");
  const shown = await printed(crew, ["agents --json", "replay --json", "export"]);
  expect(leaksAmong({ ...kept, ...shown, outcomes: JSON.stringify([done, failed]) })).toEqual([]);
});

test("an agent is given its task whole, and its parent the result, while listings mask both", async () => {
  const crew = new AgentHome();
  const { text } = KEYS.Stripe;
  const id = await crew.spawn(script({ say: `Use ${text}` }));
  expect((await crew.outcome(id)).result).toBe(`Use ${text}`);
  const listed = JSON.stringify(await crew.check(id));
  expect(listed).toContain("Use [secret]");
  expect(leaksIn(listed)).toEqual([]);
});
