import { printable } from "@escouade/engine/core";
import { loadVerifier } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { runEngine } from "../../shell/engine.ts";

export const verifyCommand: Handler = async () => {
  const verdict = await runEngine((await loadVerifier()).verify);
  const { ok, checks, problems, warnings } = verdict;
  return {
    json: verdict,
    text: () =>
      [
        ...checks.flatMap(({ name, ok: isSound, checked }) => [
          `${isSound ? "ok    " : "FAILED"}  ${name} (${checked} checked)`,
          ...problems.filter(({ check }) => check === name).map(({ message }) => `        ${message}`),
        ]),
        ...(ok ? ["Nothing is wrong."] : ["", ...new Set(problems.map(({ fix }) => fix))]),
      ].map(printable),
    warnings,
    failed: !ok,
  };
};
