import { workRefiner } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { windowOf } from "../../shell/arguments/when.ts";
import { refine } from "./flow.ts";

export const refineWorkCommand: Handler = async (input) => {
  const window = windowOf({ since: input.value("since"), until: input.value("until") }, new Date());
  return refine(input, workRefiner(input.operands[0], window));
};
