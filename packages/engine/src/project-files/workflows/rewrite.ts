// Changes a file's values in place, so that its comments and the keys that we do not know stay where they are.
import { isDeepStrictEqual } from "node:util";
import { Document, isMap, isNode, isScalar, isSeq, type YAMLMap } from "yaml";
import { asObject } from "../../base/json.ts";
import type { Fixes } from "../../domain/workflow/schema.ts";
import { HEADER, type SavedWorkflow, VERSION } from "./format.ts";
import { parseFile } from "./parse.ts";

const STYLE = { indent: 2, lineWidth: 0 };
const NO_ALIASES = { aliasDuplicateObjects: false };
/** These keys of ours are optional, so they are removed when they have no value. */
const OPTIONAL = new Set(["also", "checkers", "exists", "says", "dismissed", "removed", "steps", "signals"]);

/** Identifies an item of a list across a change. A renamed step is known by the step that it comes from. */
function keyOf(value: unknown): string {
  const { from, to, name, path, n } = asObject(value) ?? {};
  return JSON.stringify((Array.isArray(from) ? from[0] : undefined) ?? name ?? path ?? n ?? (to ? [from, to] : value));
}

function updateMap(document: Document, map: YAMLMap, fields: Readonly<Record<string, unknown>>): void {
  let next = 0;
  for (const [key, value] of Object.entries(fields)) {
    const at = map.items.findIndex((pair) => String(pair.key) === key);
    const pair = map.items[at];
    if (pair) pair.value = updateNode(document, pair.value, value);
    else map.items.splice(next, 0, document.createPair(key, value, NO_ALIASES));
    next = (pair ? at : next) + 1;
  }
}

function updateNode(document: Document, node: unknown, value: unknown): unknown {
  if (isNode(node) && isDeepStrictEqual(node.toJS(document), value)) return node;
  const fields = asObject(value);
  if (isMap(node) && fields) {
    node.items = node.items.filter(({ key }) => String(key) in fields || !OPTIONAL.has(String(key)));
    node.flow &&= node.items.length > 0;
    updateMap(document, node, fields);
    return node;
  }
  if (isSeq(node) && Array.isArray(value)) {
    const old = node.items.map((item) => ({ item, key: keyOf(isNode(item) ? item.toJS(document) : item) }));
    node.flow &&= old.length > 0;
    node.items = value.map((item: unknown) => {
      const wanted = keyOf(item);
      const at = old.findIndex(({ key }) => key === wanted);
      return updateNode(document, at < 0 ? undefined : old.splice(at, 1)[0]?.item, item);
    });
    return node;
  }
  const made = document.createNode(value, NO_ALIASES);
  if (isNode(node)) Object.assign(made, { comment: node.comment, commentBefore: node.commentBefore });
  if (isScalar(node) && isScalar(made) && node.anchor) made.anchor = node.anchor;
  return made;
}

/** Returns the new text, or undefined if it would say the same. A part that is not given is left as it is. */
export function rewriteFile(
  text: string | undefined,
  { workflow, fixes }: { readonly workflow?: SavedWorkflow | undefined; readonly fixes?: Fixes | undefined },
): string | undefined {
  const hasFixes = Object.keys(fixes ?? {}).length > 0;
  const fields = { version: VERSION, ...(workflow && { workflow }), ...(hasFixes && { fixes }) };
  if (text === undefined) return `${HEADER}\n${new Document(fields, NO_ALIASES).toString(STYLE)}`;
  const { file, value } = parseFile(text);
  const { document } = file;
  const top = document.contents;
  if (!isMap(top)) return undefined;
  // `fixes` goes after `workflow`, even when that is not rewritten.
  updateMap(document, top, { version: VERSION, workflow: workflow ?? value.workflow, ...(hasFixes && { fixes }) });
  if (fixes && !hasFixes) top.delete("fixes");
  return isDeepStrictEqual(document.toJS(), value) ? undefined : document.toString(STYLE);
}
