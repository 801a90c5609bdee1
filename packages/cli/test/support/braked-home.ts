// A project with brakes, and Claude Code's side of its hooks.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { SHOP } from "../../../../test/support/workflows.ts";
import { HOUR, Home } from "../../../engine/test/support/home.ts";

/** The shop's workflow allows these two returns, and no third. */
export const AT_THE_LIMIT = ["/build", "/check", "/build", "/check", "/build", "/check"];

export class Braked extends Home {
  constructor(flags, files = SHOP) {
    super(files);
    assert.equal(this.escouade(["brake", "set", ...flags]).stderr, "");
  }

  /** No test depends on how fast the machine is. */
  env(extra) {
    return super.env({ ESCOUADE_BRAKE_MS: "120000", ...extra });
  }

  session(options) {
    return super.session({ at: Date.now() - HOUR, ...options });
  }

  /** Gives the hook's answer, or null. */
  hook(args, payload, options) {
    const { status, stdout } = this.escouade(["hook", ...args], { input: JSON.stringify(payload), ...options });
    assert.equal(status, 0);
    return stdout === "" ? null : JSON.parse(stdout);
  }

  send({ id, cwd }, hook_event_name, fields, options) {
    return this.hook(["claude"], { session_id: id, cwd, prompt_id: randomUUID(), hook_event_name, ...fields }, options);
  }

  type(session, prompt, options) {
    return this.send(session, "UserPromptSubmit", { prompt }, options);
  }

  call(session, tool_name, tool_input, fields) {
    return this.send(session, "PreToolUse", { tool_name, tool_input, tool_use_id: randomUUID(), ...fields });
  }
}

export const blocked = (words) => ({ decision: "block", reason: expect.stringContaining(words) });

export const denied = (words) => ({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining(words),
  },
});
