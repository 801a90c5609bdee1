// Whether a turn ended on a usage limit, and when the limit resets.

import { jsonText } from "../../base/json.ts";
import type { Adapter } from "../../harness/kit/contract.ts";
import { resetTimeIn } from "../../harness/kit/reset-time.ts";
import type { UsageLimit } from "../../harness/kit/running.ts";

const LIMIT =
  /(?:usage|rate)[ _-]?limit|too many requests|quota (?:is |was )?(?:exceeded|exhausted)|resource_exhausted/i;

/** Only a harness's own adapter may see a limit in a reply, since an agent can write about limits. */
export function usageLimitIn(
  { running }: Adapter,
  { error: failure, reply }: { readonly error: Error | undefined; readonly reply: string },
  now: number,
): UsageLimit | undefined {
  const error = failure && `${failure.message} ${"data" in failure ? jsonText(failure.data) : ""}`;
  const known = running?.usageLimitIn?.({ error, reply }, now);
  return known ?? (error !== undefined && LIMIT.test(error) ? { resetsAt: resetTimeIn(error, now) } : undefined);
}
