// A mission's name, a codename and a task's id all end up in paths, on any system.
import { quoted } from "../reading/errors.ts";

const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;
/** These name other folders of `.escouade/`, or those of a registry that lies directly in it. */
const RESERVED_SLUGS = ["workflows", "tickets", "patterns", "archetypes", "charters", "handoffs"];
const RESERVED_CODENAMES = ["lead", "forge", "deputy", "person", "engine", "unclaimed", "none", "nobody"];
const MAX_NAME = 40;

const plainOf = (name: string): string =>
  name
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
    ?.join("-")
    .slice(0, MAX_NAME)
    .replace(/[-\ud800-\udbff]$/u, "") ?? "";

export function slugOfMission(name: string): string {
  const slug = plainOf(name);
  const refusal = (why: string): Error => new Error(`A mission cannot be named ${quoted(name)}: ${why}.`);
  if (slug === "" || /[/\\\p{Cc}]|^\s*\./u.test(name))
    throw refusal("its name is also its folder's. Use words, as in csv-export");
  if (RESERVED_SLUGS.includes(slug) || DEVICE.test(slug))
    throw refusal(`that folder name is reserved. Try ${slug}-squad`);
  return slug;
}

/** A codename is in lower case, since `Mason` and `mason` would share one charter on most disks. */
export function checkCodename(name: string): void {
  const refusal = (why: string): Error => new Error(`${quoted(name)} cannot be a codename: ${why}.`);
  const plain = plainOf(name);
  if (RESERVED_CODENAMES.includes(plain) || DEVICE.test(plain) || name.startsWith("agent_"))
    throw refusal("it is reserved. Choose another, such as mason");
  if (!/^\p{L}/u.test(name) || plain !== name.replaceAll("_", "-"))
    throw refusal(
      `it names files, so use up to ${MAX_NAME} lower-case letters, digits and hyphens, as in ${/^\p{L}/u.test(plain) ? plain : "mason"}`,
    );
}

export function checkTaskId(id: string): void {
  if (!/^[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,38}[\p{L}\p{N}])?$/u.test(id))
    throw new Error(`${quoted(id)} cannot be a task's id. Use up to 40 letters, digits and hyphens, as in T1.`);
  if (/^E\d+$/.test(id))
    throw new Error(`${id} is how an exit criterion is named. Use another id, such as T${id.slice(1)}.`);
}

/** Gives `mason` if it is free, else `mason-2`, and so on. */
export function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let rank = 2; taken.includes(name); rank++) name = `${wanted}-${rank}`;
  return name;
}
