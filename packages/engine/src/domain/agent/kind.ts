import type { Kind } from "../kind.ts";
import type { DelegationOpening } from "./events.ts";

export const DELEGATION: Kind<DelegationOpening> = {
  prefix: "delegation ",
  opening: "delegation-opened",
  checkoutsOf: ({ checkout }) => [checkout],
};
