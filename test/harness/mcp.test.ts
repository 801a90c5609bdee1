// A real harness starts the installed MCP server, and its model reads the answers.
import { describe, expect, test } from "vitest";
import { HARNESSES } from "./rig/harnesses.ts";
import { mcp, say } from "./rig/model/script.ts";
import { answerIn, BUILD_TEXT, DONE, installedShop } from "./shop.ts";

const everyTool = ({ session }) => [
  mcp("escouade", "get_workflow"),
  mcp("escouade", "list_agents"),
  mcp("escouade", "get_agent_summary", { agent: session }),
  mcp("escouade", "get_postmortem"),
];

describe.for(HARNESSES)("$program", (harness) => {
  test("the agent reads this project's workflow, and finds itself at work in its step", async () => {
    const { agent, escouade } = await installedShop(harness);
    await agent.type("design", DONE);
    const { results } = await agent.type("build", ...everyTool(agent), DONE);
    const [{ project, workflows }, { agents }, summary, postmortem] = results.map(answerIn);
    const id = agent.session;

    expect(project).toBe("shop");
    expect(workflows).toHaveLength(1);
    expect(workflows[0].steps).toMatchObject([
      { name: "design", agentsHere: [] },
      { name: "build", agentsHere: [{ id }] },
      { name: "check", agentsHere: [] },
    ]);
    expect(workflows[0].transitions.filter(({ back }) => back)).toMatchObject([{ from: "check", to: "build", max: 1 }]);
    expect(agents).toMatchObject([{ id, engine: harness.name, status: "running", workflow: { step: "build" } }]);
    expect(summary.workflow.history.map(({ step }) => step)).toEqual(["design", "build"]);
    expect(postmortem.sessions).toMatchObject([{ id }]);

    // OpenCode alone does not say when a session closes.
    const status = harness.name === "opencode" ? "idle" : "done";
    expect((await escouade.json(["agents"])).agents).toMatchObject([{ id, status }]);
  });

  test("no answer holds the words of a prompt, a reply or a step's file", async () => {
    const { agent } = await installedShop(harness);
    await agent.prompt("CANARY from the person", say("CANARY from the model"));
    const { results } = await agent.type("build", ...everyTool(agent), DONE);
    expect(results.map(answerIn)).toHaveLength(4);
    expect(results.join()).not.toContain("CANARY");
    expect(results.join()).not.toContain(BUILD_TEXT);
  });
});
