import { fileURLToPath } from "node:url";
import { type Caller, setDemoStage } from "@escouade/engine/runtime";
import type { Input, Outcome } from "../shell/arguments/command.ts";
import { bundled } from "../shell/build.ts";
import { type Action, asCaller } from "../shell/caller.ts";
import { thisHost } from "../shell/host.ts";

export async function onStage(
  input: Input,
  demo: Parameters<typeof setDemoStage>[2],
  play: (caller: Caller, file: string) => Action<Outcome>,
): Promise<Outcome> {
  const { host, project, file, clear } = setDemoStage(thisHost(), fileURLToPath(bundled("demo-agent.cjs")), demo);
  process.stderr.write(`This is a demo: its agents are scripted, and no model is called. It works in ${project}.\n`);
  try {
    return await asCaller(input, (caller) => play(caller, file), { folder: project, host });
  } finally {
    await clear();
  }
}
