import fc from "fast-check";
import { afterEach } from "vitest";
import { removeScratch } from "./scratch.ts";

// Every test passes a home of its own. Should one forget, it must not find the developer's.
for (const name of Object.keys(process.env))
  if (/^(?:ESCOUADE|CLAUDE|CODEX|COPILOT|CURSOR|OPENCODE|XDG)_/.test(name)) delete process.env[name];
process.env.HOME = process.env.USERPROFILE = "/nonexistent";
process.env.TZ = "UTC";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20261225), numRuns: Number(process.env.RUNS ?? 60) });

afterEach(removeScratch);
