// What discovery adds to a command, in a project with a framework as large as the largest in common use.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { escouade, interleaved, median } from "./measure.js";

// The counts of files, bytes, lines, headings, fences and file names are close to those of GSD, which is not shipped.
const COMMANDS = 66;
const STEPS = 44;
const AGENTS = 33;
const REFERENCES = 132;
const TEMPLATES = 14;

const SCRIPT = `
\`\`\`bash
RESULT=$(tool query part --format plain)
[ -z "$RESULT" ] && echo "The part has no result yet"
\`\`\`
`;
const section = (n) => `
## ${n}. Look over the part

Compare what the user asked for with what the folder holds.
Where the two differ, note the difference and its cause.

- ${n % 2 === 0 ? "Read `.work/STATE.md` and" : "Write to `.work/NOTES.md`"} the notes of part ${n}
- Keep each note under 40 words, with the name of its file
- If nothing differs, say so in one line
${n % 5 < 3 ? SCRIPT : ""}
A note is for a reader who was not there. It says what was expected, what was found, and what was done about it.

| Result | What to do |
| ------ | ---------- |
| empty  | Ask the user which part they meant, and wait for the answer |
| stale  | Look at the part once more |
`;
const prose = (title, sections) => `# ${title}\n${Array.from({ length: sections }, (_, n) => section(n)).join("")}`;

function framework() {
  const files = new Map();
  for (let n = 0; n < COMMANDS; n++) {
    const next = n + 1 < STEPS ? `\n## Next\n\n\`/kit:step-${n + 1}\`\n` : "";
    const back = n > 0 && n < STEPS ? `\nIf it fails, go back to \`/kit:step-${n - 1}\`, at most 2 times.\n` : "";
    // A number in a title gives an order, so only the steps have one.
    const title = n < STEPS ? `Step ${n}` : "Aid";
    const references = [n, n + COMMANDS].map((index) => `@.claude/kit/references/part-${index}.md`).join("\n");
    files.set(
      `commands/kit/${n < STEPS ? `step-${n}` : `aid${n}`}.md`,
      `---\ndescription: ${title}\nallowed-tools:\n  - Read\n  - Bash\n---\n@.claude/kit/workflows/step-${n}.md\n${prose(`Command ${n}`, 3)}`,
    );
    files.set(
      `kit/workflows/step-${n}.md`,
      `${references}\n\nLaunch the \`kit-agent-${n % AGENTS}\` sub-agent.\n${prose(title, 30)}${back}${next}`,
    );
  }
  for (let n = 0; n < AGENTS; n++) files.set(`agents/kit-agent-${n}.md`, prose(`Agent ${n}`, 27));
  for (let n = 0; n < REFERENCES; n++) files.set(`kit/references/part-${n}.md`, prose(`Part ${n}`, 4));
  for (let n = 0; n < TEMPLATES; n++) files.set(`kit/templates/form-${n}.md`, prose(`Form ${n}`, 28));
  return files;
}

export function discovery({ home, rounds }) {
  const files = framework();
  const [large, bare] = ["large", "bare"].map((name) => ({ home: join(home, name), cwd: join(home, name, "project") }));
  mkdirSync(bare.cwd, { recursive: true });
  for (const [name, text] of files) {
    const path = join(large.cwd, ".claude", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const survey = (place, isFirst, sizes) => () => {
    if (isFirst) rmSync(join(place.home, ".escouade"), { recursive: true, force: true });
    const run = escouade(["workflows", "--json"], place);
    assert.deepEqual(
      JSON.parse(run.stdout).workflows.map(({ steps }) => steps.length),
      sizes,
    );
    return run;
  };
  const times = interleaved(2 * rounds, {
    bareFirst: survey(bare, true, []),
    bareAgain: survey(bare, false, []),
    first: survey(large, true, [STEPS]),
    again: survey(large, false, [STEPS]),
  });
  const added = (name, yardstick) => median(times[name].map((ms, round) => ms - times[yardstick][round]));
  const mb = [...files.values()].join("").length / 1e6;
  return {
    title: `Discovery of ${files.size} files, ${mb.toFixed(1)} MB. With none, the command takes ${Math.round(median(times.bareAgain))} ms.`,
    results: [
      { name: "Added by the first reading", value: added("first", "bareFirst"), unit: " ms", max: 500 },
      { name: "Added when nothing changed", value: added("again", "bareAgain"), unit: " ms", max: 50 },
    ],
  };
}
