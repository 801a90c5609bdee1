// Commands that the rules misread: they miss the workflow, and take two chores for one.
const command = (name, ...lines) => [`.claude/commands/${name}.md`, `${lines.join("\n")}\n`];

export const PRESS = Object.fromEntries([
  command("outline", "# Outline", "", "Its reader is the `/write` command, see also the style sheet."),
  command("write", "# Write", "", "Related: `/proof`.", "", "Keep to the outline at all times."),
  command(
    "proof",
    "# Proof",
    "",
    "A second opinion belongs to fact-checker.",
    "",
    "If the facts are wrong, see also `/write`.",
    "",
    "Budget: 2.",
  ),
  command("tag", "# Tag", "", "Next step: `/push`."),
  command("push", "# Push", "", "Sends it off."),
  [".claude/agents/fact-checker.md", "---\nname: fact-checker\n---\nChecks facts.\n"],
]);

export const cite = (name, line) => ({ file: `.claude/commands/${name}.md`, line });

export const WAYS = [
  { from: "outline", to: "write", ...cite("outline", 3) },
  { from: "write", to: "proof", ...cite("write", 3) },
  { from: "proof", to: "write", ...cite("proof", 5), max: 2, maxLine: 7 },
];

export const ANSWER = {
  workflows: [
    {
      steps: ["outline", "write", "proof"],
      ways: WAYS,
      agents: [{ step: "proof", agent: "fact-checker", ...cite("proof", 3) }],
    },
  ],
  notWays: [{ from: "tag", to: "push", ...cite("tag", 3) }],
};
