import { plural, printable, STATUSES } from "@escouade/engine/core";
import { manageAgents, type Report } from "@escouade/engine/runtime";
import { amountOf } from "../../shell/arguments/amount.ts";
import { audienceOf } from "../../shell/arguments/audience.ts";
import type { Handler, Input, Outcome } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { asCaller } from "../../shell/caller.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { documentOf, listView, reportView } from "./view.ts";

const WAIT_SECONDS = 600;

const idOf = ({ operands: [id = ""] }: Input): string => id;
const screen = () => screenOf(process.stdout, process.env);

const shown = (report: Report, ...after: string[]): Outcome => ({
  json: documentOf(report),
  text: () => [...reportView(report, screen()), ...after],
});

const linesOf = (text: string): string[] =>
  text.split(/\r?\n/).map((line) => line.split("\t").map(printable).join("\t"));

export const checkCommand: Handler = async (input) => {
  const report = await asCaller(input, (caller) => manageAgents.check(caller, idOf(input)));
  return shown(
    report,
    ...(report.log === "" ? [] : ["", ...linesOf(report.log).map((line) => screen().paint("dim", line))]),
  );
};

export const waitCommand: Handler = async (input) => {
  const seconds = amountOf(input, "timeout") ?? WAIT_SECONDS;
  const report = await asCaller(input, (caller) => manageAgents.wait(caller, idOf(input), seconds * 1000));
  return shown(report, ...(report.timedOut ? [`It has not settled after ${seconds} s. Wait again.`] : []));
};

export const resultCommand: Handler = async (input) => {
  const report = await asCaller(input, (caller) => manageAgents.results(caller, idOf(input)));
  const { members } = report;
  const isTeam = members[0]?.id !== report.id;
  return {
    json: documentOf(report),
    text: () =>
      members.flatMap(({ id, role, status, result }) =>
        isTeam
          ? [`## ${role} (${id}): ${status}`, "", ...linesOf(result ?? "No result yet."), ""]
          : linesOf(result ?? ""),
      ),
    warnings: members.flatMap(({ id, status, reason, violations }) => [
      ...(reason === null ? [] : [`${id} is ${status}, so its result may be partial. ${reason}`]),
      ...violations,
    ]),
  };
};

export const cancelCommand: Handler = async (input) => {
  const report = await asCaller(input, (caller) => manageAgents.cancel(caller, idOf(input)));
  return shown(
    report,
    report.canceled === 0 ? "Nothing was left to cancel." : `${plural(report.canceled, "agent")} canceled.`,
  );
};

const answering =
  (granted: boolean): Handler =>
  async (input) => {
    const report = await asCaller(input, (caller) =>
      manageAgents.answerGate(caller, idOf(input), input.operands[1], granted),
    );
    return shown(report, `${granted ? "Approved" : "Denied"}: ${printable(report.gate.action)}`);
  };

export const approveCommand = answering(true);
export const denyCommand = answering(false);

export const resumeCommand: Handler = async (input) =>
  shown(await asCaller(input, (caller) => manageAgents.resume(caller, idOf(input))));

function statusTest(input: Input): (one: { readonly status: string }) => boolean {
  const wanted = input.value("status");
  if (wanted !== undefined && !STATUSES.some((status) => status === wanted))
    throw new UsageError(`--status takes starting, working, waiting, done, failed or canceled, not "${wanted}".`);
  return ({ status }) => (wanted ?? status) === status;
}

const listed = (input: Input): Promise<Report[]> =>
  asCaller(input, (caller) => manageAgents.listSpawned(caller, { all: input.has("all"), audience: audienceOf(input) }));

export const agentListCommand: Handler = async (input) => {
  const isWanted = statusTest(input);
  const agents = (await listed(input)).flatMap(({ members }) => members).filter(isWanted);
  return {
    json: { agents },
    text: () =>
      agents.length > 0 ? listView(agents, screen()) : ["No background agent. `escouade agent spawn` starts one."],
  };
};

export const teamListCommand: Handler = async (input) => {
  if (input.operands.length > 0) return checkCommand(input);
  const isWanted = statusTest(input);
  const teams = (await listed(input)).filter((report) => report.sharedFolder !== null && isWanted(report));
  return {
    json: { teams },
    text: () =>
      teams.length > 0
        ? teams.flatMap((team, index) => [...(index > 0 ? [""] : []), ...reportView(team, screen())])
        : ["No team. `escouade team spawn` starts one."],
  };
};
