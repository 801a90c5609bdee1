export type { Verdict } from "./check.ts";
export { type Diagnosis, examine } from "./examine.ts";
