// Makes a team from a pattern and its inputs. A value is put in as plain text, and is never read as a placeholder.
import { ITEM, type Pattern, PLACEHOLDER } from "./format.ts";
import type { AgentDefinition } from "./member.ts";

export type Inputs = Readonly<Record<string, string | readonly string[]>>;

function valuesOf({ inputs = {} }: Pattern, given: Inputs): Map<string, readonly string[]> {
  const names = Object.keys(inputs);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`it has no input named "${unknown}". It takes ${names.join(", ") || "none"}`);
  const asked = new Map(Object.entries(given));
  return new Map(
    Object.entries(inputs).map(([name, input]) => {
      const values = [asked.get(name) ?? []].flat().filter((value) => value.trim() !== "");
      if (values.length > 0) return [name, values];
      if (input.default === undefined) throw new Error(`it needs the input "${name}" (${input.description})`);
      return [name, [input.default]];
    }),
  );
}

const textOf = (values: readonly string[]): string =>
  values.length === 1 ? values.join("") : values.map((value) => `- ${value}`).join("\n");

export function fill(pattern: Pattern, given: Inputs): AgentDefinition[] {
  const values = valuesOf(pattern, given);
  const copies = pattern.members.flatMap(({ each, ...member }) =>
    each === undefined
      ? [{ member, role: member.role, known: values }]
      : (values.get(each) ?? []).map((item, index) => ({
          member,
          role: `${member.role}-${index + 1}`,
          known: new Map([...values, [ITEM, [item]]]),
        })),
  );
  const rolesOf = (role: string) => copies.filter(({ member }) => member.role === role).map((copy) => copy.role);
  return copies.map(({ member, role, known }) => ({
    ...member,
    role,
    task: member.task.replace(PLACEHOLDER, (placeholder, name: string) => textOf(known.get(name) ?? [placeholder])),
    ...(member.after && { after: member.after.flatMap(rolesOf) }),
  }));
}
