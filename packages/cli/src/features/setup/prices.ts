import { plural, printable } from "@escouade/engine/core";
import { updatePriceTable } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { runEngine } from "../../shell/engine.ts";

export const updateCommand: Handler = async (input) => {
  const result = await runEngine(updatePriceTable(input.value("from")));
  return {
    json: result,
    text: () => [`Saved the prices of ${plural(result.models, "model")} in ${printable(result.path)}.`],
  };
};
