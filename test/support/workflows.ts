/** scope → design → build → check, with a declared return, and one command that is in no workflow. */
export const SHOP = {
  ".claude/commands/scope.md": "Launch the `scout` sub-agent. Write `.planning/SCOPE.md`.\n\nNext step: `/design`.\n",
  ".claude/commands/design.md": "Read `.planning/SCOPE.md`. Write `.planning/PLAN.md`.\n\nNext step: `/build`.\n",
  ".claude/skills/build/SKILL.md":
    "Tick the boxes of `.planning/PLAN.md`. Update `.planning/STATE.md`.\n\nNext step: `/check`.\n",
  ".claude/skills/check/SKILL.md":
    "Launch the `reviewer` sub-agent. Write `.planning/CHECK.md`.\n\nIf the verdict is FAIL, go back to `/build`, at most 2 times. Done when the verdict is PASS.\n",
  ".claude/commands/commit.md": "Commit the staged changes.\n",
  ".claude/agents/scout.md": "---\nname: scout\n---\nFind the code.\n",
  ".claude/agents/reviewer.md": "---\nname: reviewer\n---\nReview the code.\n",
};
