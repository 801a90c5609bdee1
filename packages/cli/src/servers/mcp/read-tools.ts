import { listTool, summaryTool } from "../../features/live/agent-tools.ts";
import { postmortemTool } from "../../features/replay/postmortem-tool.ts";
import { workflowTool } from "../../features/workflows/workflow-tool.ts";

export const READ_TOOLS = [workflowTool, listTool, summaryTool, postmortemTool];
