// YAML or JSON that a person wrote, with the line of whatever is wrong in it.
import { Result, Schema, SchemaIssue } from "effect";
import { type Document, isMap, isNode, isScalar, LineCounter, type Node, parseDocument, visit } from "yaml";

export interface Mistake {
  /** Absent for a plain mistake of syntax or of shape. */
  readonly kind?: "limit" | "repeated key";
  readonly line: number;
  readonly message: string;
}

export type YamlPath = readonly (string | number)[];

const MAX_DEPTH = 100;
/** The library looks each alias up by a walk of the whole document. */
const MAX_ALIASES = 500;
const TOO_DEEP = { kind: "limit", message: `Values are nested more than the limit of ${MAX_DEPTH} deep` } as const;
const TOO_MANY = { kind: "limit", message: `There are more than the limit of ${MAX_ALIASES} aliases` } as const;
const REPEATED = { kind: "repeated key", message: "Map keys must be unique" } as const;

export class YamlFile {
  readonly document: Document;
  readonly syntaxError: Mistake | undefined;
  readonly #lines = new LineCounter();

  constructor(text: string) {
    // The library's own search for a repeated key takes the square of their number.
    const options = { lineCounter: this.#lines, prettyErrors: false, logLevel: "error", uniqueKeys: false } as const;
    try {
      this.document = parseDocument(text, options);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.document = parseDocument("");
      this.syntaxError = { line: Math.max(1, this.#lines.lineStarts.length - 1), ...TOO_DEEP };
      return;
    }
    const [error] = this.document.errors;
    this.syntaxError = error
      ? {
          line: this.#lines.linePos(error.pos[0]).line,
          ...(error.code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : { message: error.message }),
        }
      : this.#excess();
  }

  #excess(): Mistake | undefined {
    let found: Mistake | undefined;
    let aliases = 0;
    const refuse = (node: Node, what: Omit<Mistake, "line">): symbol => {
      found = { line: this.lineAt(node), ...what };
      return visit.BREAK;
    };
    visit(this.document, {
      Alias: (_, node) => (++aliases > MAX_ALIASES ? refuse(node, TOO_MANY) : undefined),
      Collection(_, node, parents) {
        if (parents.filter(isNode).length >= MAX_DEPTH) return refuse(node, TOO_DEEP);
        const seen = new Set<unknown>();
        for (const { key } of isMap(node) ? node.items : [])
          if (isScalar(key) && seen.size === seen.add(key.value).size) return refuse(key, REPEATED);
        return undefined;
      },
    });
    return found;
  }

  /** The line of a value or, if it is missing, of the collection that should hold it. */
  lineOf(path: YamlPath): number {
    const nodes = path.map((_, index) => this.document.getIn(path.slice(0, index + 1), true));
    return this.lineAt(nodes.filter(isNode).at(-1));
  }

  /** The line of a key, whose value may start on a later one. */
  lineOfKey(path: YamlPath): number {
    const holder = this.document.getIn(path.slice(0, -1), true);
    const key = isMap(holder) ? holder.items.find((pair) => String(pair.key) === path.at(-1))?.key : undefined;
    return isNode(key) ? this.lineAt(key) : this.lineOf(path);
  }

  lineAt(node: Node | undefined): number {
    return this.#lines.linePos(node?.range?.[0] ?? 0).line;
  }

  /** A key that the schema does not have is a mistake. */
  decode<Value>(schema: Schema.Codec<Value, unknown>, value: unknown): Result.Result<Value, Mistake> {
    return Result.mapError(Schema.decodeUnknownResult(schema, { onExcessProperty: "error" })(value), (error) => {
      const { path, message } = firstIssueOf(error);
      return { line: this.lineOf(path), message: `${path.join(".")}: ${message}` };
    });
  }
}

export function firstIssueOf(error: Schema.SchemaError): { path: string[]; message: string } {
  const [issue] = SchemaIssue.makeFormatterStandardSchemaV1()(error.issue).issues;
  const path = (issue?.path ?? []).map((part) => String(typeof part === "object" ? part.key : part));
  return { path, message: issue?.message.slice(0, 200) ?? "" };
}
