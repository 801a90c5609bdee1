// Edits JSON in place. `modify` in jsonc-parser would lay out the neighbouring lines anew, and drop their comments.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Json, JsonObject } from "../../base/json.ts";

export type JsonPath = readonly (string | number)[];

const endOf = ({ offset, length }: Node): number => offset + length;
const splice = (text: string, start: number, end: number, inserted = ""): string =>
  text.slice(0, start) + inserted + text.slice(end);

export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

/** The error names a place and never quotes it, since the file may hold secrets. */
export function parseJson(text: string, allowTrailingComma = true): JsonObject {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
    const what = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
    throw new Error(
      `it is not valid JSON (line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${what.toLowerCase()})`,
    );
  }
  if (root && root.type !== "object") throw new Error("it is not a JSON object");
  return root ? getNodeValue(root) : {};
}

export const hasComments = (text: string): boolean => {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true, allowEmptyContent: true });
  return errors.some(({ error }) => printParseErrorCode(error) === "InvalidCommentToken");
};

/** If a key is written twice, the last one counts, as it does for the harness. */
function childOf(node: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === "number") return node?.children?.[key];
  return node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

const nodeAt = (text: string, path: JsonPath): Node | undefined =>
  path.reduce(childOf, parseTree(text, [], { allowTrailingComma: true }));

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

const indentStepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

/** A value as the file would write it, starting on a line with that indent. Without one, on a single line. */
function laidOut(text: string, value: Json, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentStepOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

function appended(text: string, container: Node, key: string | number, value: Json): string {
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const lineEnd = lineEndOf(text);
  const comma = last && commaAfter(text, last);
  // The new member goes after the comments that follow the last one.
  const end = text.slice(0, close).trimEnd().length;
  const isClosedBelow = /[\r\n]/.test(text.slice(end, close));
  if (!last) {
    const outer = indentAt(text, container.offset);
    const indent = outer + indentStepOf(text);
    const member = lineEnd + indent + label + laidOut(text, value, indent);
    return splice(text, end, isClosedBelow ? end : close, isClosedBelow ? member : member + lineEnd + outer);
  }
  const indent = isClosedBelow ? indentAt(text, last.offset) : undefined;
  const member = (indent === undefined ? " " : lineEnd + indent) + label + laidOut(text, value, indent);
  if (comma !== undefined) return splice(text, end, end, `${member},`);
  return splice(splice(text, end, end, member), endOf(last), endOf(last), ",");
}

/** Replaces a value, or adds it at the end of its object or list. What is missing on the way there is made. */
export function withValue(text: string, path: JsonPath, value: Json): string {
  const node = nodeAt(text, path);
  const key = path.at(-1);
  if (node) return splice(text, node.offset, endOf(node), JSON.stringify(value));
  if (key === undefined) {
    const lineEnd = lineEndOf(text);
    return `${text}${/[^\r\n]$/.test(text) ? lineEnd : ""}${laidOut(text, value, "")}${lineEnd}`;
  }
  const container = nodeAt(text, path.slice(0, -1));
  if (!container) return withValue(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
  if (container.type !== (typeof key === "number" ? "array" : "object"))
    throw new Error(
      `"${path.slice(0, -1).join(".")}" in it is not ${typeof key === "number" ? "a list" : "an object"}`,
    );
  return appended(text, container, key, value);
}

/** Undoes `withValue` to the byte. */
export function withoutValue(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  const container = member?.parent;
  if (!member || !container?.children) return text;
  const previous = container.children[container.children.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const earlier = previous && commaAfter(text, previous);

  let rest = own === undefined ? text : splice(text, own, own + 1);
  const gap = rest.slice(0, member.offset).trimEnd().length;
  // The line break before the member may be what ends a comment.
  const keepsGap = /[\r\n]/.test(rest.slice(gap, member.offset)) && !/^[ \t]*[\r\n]/.test(rest.slice(endOf(member)));
  rest = splice(rest, keepsGap ? member.offset : gap, endOf(member));
  if (own === undefined && earlier !== undefined) rest = splice(rest, earlier, earlier + 1);

  const open = container.offset + 1;
  const close = endOf(container) - 1 - (text.length - rest.length);
  return rest.slice(open, close).trim() === "" ? splice(rest, open, close) : rest;
}

/** Removes an object or a list that holds nothing, not even a comment. */
export function withoutEmpty(text: string, path: JsonPath): string {
  return nodeAt(text, path)?.length === "{}".length ? withoutValue(text, path) : text;
}
