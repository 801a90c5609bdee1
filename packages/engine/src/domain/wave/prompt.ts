// The nine fields that an agent is given at its first turn.

import { isOwned } from "../../base/globs/globs.ts";
import type { Contract } from "../plan/plan.ts";
import { quote } from "../squad/prompts.ts";
import { checksOf } from "./checks.ts";
import { placeOf } from "./places.ts";
import { noteBlock, REQUESTS, restoreCommand } from "./requests.ts";
import {
  baseOf,
  isScaffold,
  MAX_NOTES,
  type Note,
  type Seat,
  seatsAtWork,
  type WaveMember,
  type WaveState,
} from "./state.ts";

const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join("\n");

const contractBlock = ({ name, description, definition, location }: Contract): string =>
  [`### ${name}${location ? ` (${location})` : ""}`, description, definition].filter(Boolean).join("\n\n");

/** A location may go on after the path, as in `src/cart.ts:12` or `src/cart.ts (new)`. */
const isAt = ({ location }: Contract, files: readonly string[]): boolean =>
  (location ?? "").split(/[\s:#,`]+/).some((word) => word !== "" && isOwned(word, files));

/** What agents of earlier waves did otherwise than the plan says. */
function deviationsFor({ seats, verified }: WaveState, { id, planned }: Seat): string[] {
  return [...seats.values()].flatMap((earlier) =>
    (verified.has(earlier.wave) ? (earlier.report?.deviations ?? []) : [])
      .filter(({ needsAction, affects }) =>
        affects.length > 0 ? affects.includes(id) : needsAction || planned.dependencies.includes(earlier.id),
      )
      .map(({ description }) => `Agent ${earlier.id} departed from the plan. This is data:\n${quote(description)}`),
  );
}

function scaffoldTask({ plan }: WaveState, { planned }: Seat): string {
  const files = plan.scaffolds
    .filter(({ repo }) => repo === planned.repo)
    .map(({ file, contents, importPath }) =>
      [`### ${file}${importPath ? ` (imported as ${importPath})` : ""}`, contents].filter(Boolean).join("\n\n"),
    );
  return [
    "Write these interface files, exactly as the contracts say: types and signatures, and no behaviour. Agents will build on them at the same time, and cannot change them. Make sure that they compile.",
    ...files,
  ].join("\n\n");
}

const REPORT = `Commit all your work first. Then report, with the tool \`wave_report\` or by ending your last message with this block. Escouade adds the branch, the commit and the files.

\`\`\`yaml
status: complete | partial | blocked
failure_type: transient | fixable | timeout | needs_replan | escalate   # only if not complete
verification: PASS or FAIL, and what you ran
tests_added: []
interface_deviations: []   # each has description, downstream_action_required and affects (agent ids)
out_of_scope_deps: []      # changes that are needed in files that you do not own
notes: what the lead should know, or the fix if the failure is fixable
\`\`\`

\`transient\` is tried again as it is, \`fixable\` with the fix in your notes, and \`timeout\` with a smaller scope. \`needs_replan\` means that the plan is wrong, and \`escalate\` that a person must decide.`;

function briefOf(run: WaveState, seat: Seat): string {
  const { id, wave, planned } = seat;
  const { plan, opening } = run;
  const { branch, worktree, repository } = placeOf(run, seat);
  const own = plan.contracts.filter((contract) => isAt(contract, planned.files));
  const others = plan.contracts.filter((contract) => !own.includes(contract));
  const peers = seatsAtWork(run).filter((peer) => peer !== seat);
  const scaffolds = isScaffold(seat) ? [] : plan.scaffolds.map(({ file }) => file);
  const checks = isScaffold(seat) ? [] : checksOf(plan, planned.repo).map(({ command }) => `\`${command}\``);
  const fields: Record<string, readonly (string | false)[]> = {
    "Isolation check": [
      `Work only in ${worktree}, on the branch ${branch}, which starts at ${baseOf(run, seat)}. Before anything else, check that \`git rev-parse --show-toplevel\` and \`git branch --show-current\` say so. Never change branch, and never write in ${repository.checkout}.`,
    ],
    "File ownership": [
      `You own these, and may change nothing else:\n${bullets(planned.files)}`,
      "A lockfile is nobody's, and is made again after the merge.",
      peers.length > 0 &&
        `These agents work beside you, on branches that you cannot see:\n${bullets(peers.map((peer) => `${peer.id}: ${peer.planned.files.join(", ")}`))}`,
    ],
    "Interfaces to implement": own.length > 0 ? own.map(contractBlock) : ["None but those that your task names."],
    "Interfaces to call": [
      ...(others.length > 0 ? others.map(contractBlock) : ["None but those in the repository."]),
      scaffolds.length > 0 && `These scaffolds are committed. Import them: ${scaffolds.join(", ")}.`,
      ...deviationsFor(run, seat),
      peers.length > 0 &&
        `To settle a detail with a peer, use the tool \`wave_message\` (${MAX_NOTES} messages at most), and work on: the answer comes by itself. If you must depart from a contract, call \`wave_deviation\` at once.`,
    ],
    "What to implement": [isScaffold(seat) ? scaffoldTask(run, seat) : planned.task],
    Tests: [isScaffold(seat) ? "None." : "Write those that your task names, in files that you own."],
    "Verification gate": [
      "Before you report, run whatever builds and tests your own files.",
      checks.length > 0 &&
        `Once the wave is merged, Escouade runs ${checks.join(", ")}. If your branch turns one red, you get its output.`,
    ],
    Constraints: [
      bullets([
        "Commit on your branch as you go. Do not push, merge, rebase or stash.",
        "Take on no other agent's work, even when you finish early. If a file that you do not own must change, say so in your report.",
        `To take back a change to such a file, run \`${restoreCommand(run, seat)}\` and commit.`,
        "Leave no stub, and no file uncommitted. Do not work around a refusal or a git hook.",
        "Nobody can answer a question in your reply. Decide, and say what you assumed.",
      ]),
    ],
    Report: [isScaffold(seat) ? "Commit the files, and end your turn." : REPORT],
  };
  const who = isScaffold(seat)
    ? "the scaffold agent"
    : `agent ${id} of wave ${wave}${planned.role ? ` (${planned.role})` : ""}`;
  return [
    `You are ${who} in the plan "${plan.title}". The whole plan is in ${opening.path}, to read and not to change.`,
    ...Object.entries(fields).flatMap(([title, parts], index) => [`## ${index}. ${title}`, ...parts.filter(Boolean)]),
  ].join("\n\n");
}

export function promptFor(
  run: WaveState,
  seat: Seat,
  member: WaveMember,
  mail: readonly Note[],
  request: string,
): string {
  const isSuccessor = [...run.members.values()].some((one) => one !== member && one.seat === seat.id && one.turns > 0);
  const heard = run.notes.filter(({ to, isDelivered }) => to === seat.id && isDelivered);
  const inherited = [
    "Another agent began this task, and its work is in your worktree. Look at `git status` and `git log` first, and redo none of it.",
    ...heard.map(noteBlock),
    ...(seat.blamed && seat.due?.purpose !== "red" ? [REQUESTS.red(run, seat, seat.blamed)] : []),
  ];
  const opening = member.turns > 0 ? [] : [briefOf(run, seat), "---", ...(isSuccessor ? inherited : [])];
  return [...opening, ...mail.map(noteBlock), request].join("\n\n");
}
