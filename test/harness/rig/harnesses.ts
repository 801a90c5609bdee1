// Each harness has:
// - `name`: its adapter's and its command's. `program`: its build in `PROGRAMS`, which also names its tests.
// - `skills`, and maybe `commands`: its folders in a project. `door(step)`: what a person types.
// - `calls`: its own tool call, or calls, for each action of a script. A call may have an `otherwise`, for a request
//   that does not offer its tool. `isFromSubagent(request)`.
// - `setUp(url, project)`: the variables and files that lead it to the scripted model and nowhere else.
// - `prompt(sandbox, text, earlier, script)`: one turn, in a new session or an earlier one.
// - `permitAll(sandbox, command)`: settings of the user and the project that allow everything, and the MCP server `notes`.
// - `otherModel`: what to ask for, and what its requests then name. `limit(resetsAt)`: a reply that is a usage limit.
// - `unsetModel(sandbox)`, if it has a default model: takes the model out of what `setUp` gave.
// - `trustHooks(sandbox)`, if it waits for the user's trust.
import { claude } from "./harnesses/claude.ts";
import { codex } from "./harnesses/codex.ts";
import { copilot } from "./harnesses/copilot.ts";
import { opencode } from "./harnesses/opencode.ts";
import { opencode2 } from "./harnesses/opencode2.ts";

export const HARNESSES = [claude, codex, opencode, opencode2, copilot];
