// What the agents of the squad's demo say and write. Only they are scripted: the checks, strikes and rotation are the engine's.

interface Hands {
  read(path: string): Promise<string>;
  write(path: string, content: string): Promise<unknown>;
  commit(message: string): void;
}

/** `prompts` is every prompt of the session, the latest last. */
export type Part = (prompts: readonly string[], hands: Hands) => string | Promise<string>;

const LESSON = "Quote a field that holds a comma or a quote, and double each quote inside it.";
const PAGE = `# Export\n\nEach order is one line of CSV. ${LESSON}\n`;

const encoderWith = (field: string): string =>
  `const encodeField = (field) => ${field};\n\nexport const encode = (order) => order.map(encodeField).join(",");\n`;

const ENCODERS = {
  naive: encoderWith("field"),
  patched: encoderWith(`(field.includes(",") ? '"' + field + '"' : field)`),
  right: encoderWith(`(/[",]/.test(field) ? '"' + field.replaceAll('"', '""') + '"' : field)`),
};

const HANDOFF = `## State
src/encode.mjs quotes commas, and still fails on a field with a quote in it.

## Open threads
T1.

## Lessons
I patched one failure at a time, and never read all the cases in check.mjs.

## What I'd change in my own charter
State the quoting rule.`;

const isWork = (prompt = ""): boolean => /`DONE \S+`/.test(prompt);

const forge: Part = (prompts) => {
  const [, verb, name] = /^(Draft|Refine) the charter of (\S+)/m.exec(prompts.at(-1) ?? "") ?? [];
  if (name === undefined) return "Noted.";
  const purpose = name === "mason" ? "Write `encode`, which turns an order into a line of CSV." : "Explain the export.";
  return `## Purpose\n\n${purpose}${verb === "Refine" ? ` ${LESSON}` : ""}\n\n## Output contract\n\n1. The file that your task names.`;
};

/** Mason gets the encoder right only under a charter that states the rule. */
const mason: Part = async (prompts, hands) => {
  if (prompts.at(-1)?.includes("Write a handoff")) return HANDOFF;
  if (!isWork(prompts.at(-1))) return "Noted.";
  const attempt = prompts[0]?.includes(LESSON) ? "right" : prompts.filter(isWork).length > 1 ? "patched" : "naive";
  await hands.write("src/encode.mjs", ENCODERS[attempt]);
  return "I wrote src/encode.mjs.\nDONE T1";
};

const scribe: Part = async (prompts, hands) => {
  if (!isWork(prompts.at(-1))) return "Noted.";
  await hands.write("docs/export.md", PAGE);
  return "I wrote docs/export.md.\nDONE T2";
};

const warden: Part = async (_, hands) =>
  /quote/i.test(await hands.read("docs/export.md"))
    ? "docs/export.md, line 3, gives the rule.\nPASS"
    : "1. docs/export.md does not mention quoting.\nFAIL";

/** The parts, by codename. */
export const PARTS: Readonly<Record<string, Part>> = { forge, mason, scribe, warden };
