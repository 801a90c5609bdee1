// What all harnesses depend on: the data folder and the launcher.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { networkKindOf } from "../../base/files/network.ts";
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

export const checkNetwork: Check<MachineSubject> = ({ dataFolder }) => {
  const kind = networkKindOf(dataFolder);
  if (kind === undefined) return [];
  const place = `${dataFolder} is a network folder (${kind})`;
  // The journal has just been opened, which ends its log unless another process holds that.
  if (existsSync(join(dataFolder, "journal.db-wal"))) {
    const message = `${place}, and another process keeps the journal in WAL mode, which can damage it there.`;
    return [
      verdict("warning", message, "Stop every Escouade that uses this folder, then run `escouade doctor` again."),
    ];
  }
  const message = `${place}, so its databases do not use WAL, and commands may wait for each other.`;
  return [verdict("note", message, "For more speed, set ESCOUADE_HOME to a folder on a local disk.")];
};

export const checkLauncher: Check<MachineSubject> = ({ dataFolder, program, launcher, harnesses }) => {
  if (!harnesses.some(({ installed }) => installed.some(isInPlace))) return [];
  if (launcher.fault) return [verdict("error", launcher.fault, REINSTALL)];
  const scripts = launcherScripts(dataFolder, program);
  const starts = `The launcher starts Escouade ${launcher.version}`;
  return scripts.every((script) => planLauncher(script).action === "keep")
    ? [verdict("ok", `${starts}.`)]
    : [verdict("note", `${starts}, but was written by another copy of it or for another Node.`, REINSTALL)];
};
