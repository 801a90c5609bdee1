// Holds a teammate to its report. Whatever goes wrong here, the teammate may leave.

import { type Host, type Leaving, reasonOf } from "@escouade/engine/adapter";
import { CHECK_REPORT, dataFolderOf, plansAround, WOKEN_STATUS } from "@escouade/engine/hook";
import { bundled } from "../shell/build.ts";
import { print } from "./print.ts";

const SENT_BACK_STATUS = 2;

export async function askForReport(
  leaving: Leaving,
  host: Host,
): Promise<{ readonly sendBack?: string | undefined; readonly warnings: readonly string[] }> {
  try {
    // An agent that Escouade runs reports to the supervisor, and may not write in the plan.
    const plans = host.env.ESCOUADE_AGENT_ID ? [] : plansAround(leaving.cwd, host.home);
    if (plans.length === 0) return { warnings: [] };
    const { checkReport }: typeof import("./report-check.ts") = await import(String(bundled("report-check.cjs")));
    return { sendBack: await checkReport(leaving, plans, dataFolderOf(host)), warnings: [] };
  } catch (error) {
    return { warnings: [`The teammate's report was not checked: ${reasonOf(error)}.`] };
  }
}

/** The launcher drops standard error and every status but one, so that a crash can block nothing. */
export function sendTeammateBack(why: string, event: string | undefined): void {
  const [descriptor, status] = event === CHECK_REPORT ? ([1, WOKEN_STATUS] as const) : ([2, SENT_BACK_STATUS] as const);
  // A teammate that cannot be told why is not held.
  if (print(descriptor, why)) process.exitCode = status;
}
