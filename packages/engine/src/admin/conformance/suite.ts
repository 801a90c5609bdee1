import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import { hookCallsOf, layOut, streamOf } from "./sample.ts";
import type { ConformanceSubject } from "./subject.ts";

const MAX_PROBLEMS = 5;

export interface CheckResult {
  readonly name: string;
  /** Empty unless the check failed. */
  readonly problems: readonly string[];
  /** What the sample lacks, if the check had nothing to look at. It has then neither passed nor failed. */
  readonly notTested?: string;
}

/** Runs the conformance suite on a copy of a sample: a folder with `home/` and, optionally, `hooks.jsonl` and `acp.jsonl`. */
export async function checkAdapter(adapter: Adapter, sample: string): Promise<CheckResult[]> {
  const { CHECKS } = await import("./checks.ts");
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "escouade-sample-")));
  try {
    await layOut(sample, home);
    const subject: ConformanceSubject = {
      adapter,
      host: { home, env: {} },
      hooks: hookCallsOf(sample, home),
      stream: streamOf(sample, home),
    };
    const results: CheckResult[] = [];
    for (const [name, [check, gap]] of Object.entries(CHECKS)) {
      const problems = await check(subject).catch((error: unknown) => [`it threw: ${reasonOf(error)}`]);
      const notTested = problems.length === 0 ? await gap?.(subject).catch(reasonOf) : undefined;
      results.push({
        name,
        ...(notTested !== undefined && { notTested }),
        problems: [...new Set(problems)].slice(0, MAX_PROBLEMS).map((problem) => problem.replaceAll(home, "~")),
      });
    }
    return results;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
