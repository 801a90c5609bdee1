// Checks the members of a team before anything is spent.
import type { AgentDefinition } from "../../project-files/pattern/member.ts";

const MAX_MEMBERS = 100;
export const MAX_TASK_BYTES = 8 * 2 ** 20;
const ROLE = /^[\p{L}\p{N}][\p{L}\p{N}\p{M} ._+#-]{0,63}$/u;

export type Recruit = Omit<AgentDefinition, "role"> & { readonly role?: string | undefined };

function cycleAmong(members: readonly Recruit[]): string[] {
  let left = [...members];
  for (let size = 0; size !== left.length; ) {
    const roles = new Set(left.map(({ role }) => role));
    size = left.length;
    left = left.filter(({ after = [] }) => after.some((role) => roles.has(role)));
  }
  return left.flatMap(({ role }) => role ?? []);
}

/** Gives the first thing that is wrong with the members. */
export function flawIn(members: readonly Recruit[]): string | undefined {
  if (members.length === 0 || members.length > MAX_MEMBERS)
    return `A team has from 1 to ${MAX_MEMBERS} members, and this one has ${members.length}.`;
  const roles = members.map(({ role }) => role);
  for (const [index, { role, task, after = [] }] of members.entries()) {
    if (role !== undefined && !ROLE.test(role))
      return `${JSON.stringify(role.slice(0, 80))} cannot be a role. Use up to 64 letters, digits, spaces and hyphens.`;
    const whose = members.length > 1 ? `The task of ${role}` : "The task";
    if (task.trim() === "") return `${whose} is empty. Say what to do and what to hand back.`;
    if (Buffer.byteLength(task) > MAX_TASK_BYTES)
      return `${whose} is larger than the limit of ${MAX_TASK_BYTES / 2 ** 20} MiB. Put the material in a file, and name it.`;
    if (roles.indexOf(role) !== index)
      return `Two members have the role ${role}. Results go by role, so give each its own.`;
    const stranger = after.find((other) => !roles.includes(other));
    if (stranger !== undefined) return `${role} comes after ${JSON.stringify(stranger)}, which is no member's role.`;
  }
  const cycle = cycleAmong(members);
  return cycle.length > 0 ? `These members would wait for each other for ever: ${cycle.join(", ")}.` : undefined;
}
