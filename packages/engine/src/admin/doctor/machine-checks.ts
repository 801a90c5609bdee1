// What all harnesses depend on: the data folder and the launcher.
import { planLauncher } from "../../store/harness-setup/change.ts";
import { isInPlace } from "../../store/harness-setup/installed.ts";
import { launcherScripts } from "../../store/harness-setup/launcher.ts";
import { type Check, type MachineSubject, verdict } from "./check.ts";

const REINSTALL = "Run `escouade install`.";

export const checkJournal: Check<MachineSubject> = ({ dataFolder, journal }) =>
  journal instanceof Error
    ? [verdict("error", journal.message)]
    : [
        verdict("ok", `The journal in ${dataFolder} is up to date.`),
        ...journal.warnings.map((warning) => verdict("warning", warning)),
      ];

export const checkLauncher: Check<MachineSubject> = ({ dataFolder, program, launcher, harnesses }) => {
  if (!harnesses.some(({ installed }) => installed.some(isInPlace))) return [];
  if (launcher.fault) return [verdict("error", launcher.fault, REINSTALL)];
  const scripts = launcherScripts(dataFolder, program);
  const starts = `The launcher starts Escouade ${launcher.version}`;
  return scripts.every((script) => planLauncher(script).action === "keep")
    ? [verdict("ok", `${starts}.`)]
    : [verdict("note", `${starts}, but was written by another copy of it or for another Node.`, REINSTALL)];
};
