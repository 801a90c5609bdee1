// Keeps what was cut from answers, in memory, for `read_more`. A message is given once, so it cannot be asked for again.
import { headOf } from "@escouade/engine/core";
import { about, Count, Text } from "@escouade/engine/documents";
import { Schema } from "effect";
import { Name, optional } from "../../shell/mcp/arguments.ts";
import { type Bounded, type Tool, tool } from "../../shell/mcp/tool.ts";
import { type Answer, fits, largest, shortened } from "./fit.ts";

const MAX_KEPT = 32;
/** No page could hold more. */
const LONGEST_PAGE = 20_000;

/** A part of every tool's answer. */
export const CUT = { cut: optional("If the answer was too long, what was cut from it and how to get that.", Text) };

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

export class Overflow {
  readonly #kept = new Map<number, ReadonlyMap<string, string>>();
  #count = 0;

  /** The answer, or as much of it as fits, with a note on how to get the rest. */
  fit(bounded: Bounded<Answer>): Answer {
    const whole = bounded.make(bounded.longest);
    if (fits(whole)) return whole;
    const shown = shortened(bounded);
    const fields = new Map(
      Object.entries(whole).flatMap(([field, value]) => {
        const text = asText(value);
        // `omitted` and `isCut` only describe the answer that they are in.
        return text === asText(shown[field]) || field === "omitted" || field === "isCut" ? [] : [[field, text]];
      }),
    );
    const answer = ++this.#count;
    this.#kept.set(answer, fields).delete(answer - MAX_KEPT);
    const names = [...fields.keys()];
    const call = JSON.stringify({ answer, field: names[0] });
    const cut = `Too long for one answer, so these fields were cut short: ${names.join(", ")}. For the rest of one, call read_more, as in ${call}.`;
    return { cut, ...shown };
  }

  readonly tool: Tool = tool({
    name: "read_more",
    title: "The rest of a long answer",
    description:
      "Gives a field that was cut from an answer, from its start and a page at a time. See that answer's `cut`.",
    isReadOnly: true,
    input: Schema.Struct({
      answer: about("Its number, from `cut`.", Count),
      field: Name,
      from: optional("The `next` of the page before. By default, 0.", Count),
    }),
    output: Schema.Struct({
      text: about("A page of the field: of its text, or else of its JSON.", Text),
      next: about("Where the next page starts. Null after the last.", Schema.NullOr(Count)),
      length: about("Of all pages together, in characters.", Count),
    }),
    answer: async ({ answer, field, from = 0 }) => {
      const fields = this.#kept.get(answer);
      if (!fields) throw new Error(`There is no answer ${answer}. Only the latest ${MAX_KEPT} that were cut are kept.`);
      const whole = fields.get(field);
      if (whole === undefined) throw new Error(`Name a field that was cut: ${[...fields.keys()].join(", ")}.`);
      const pageOf = (characters: number) => {
        const text = headOf(whole.slice(from), characters);
        return { text, next: from + text.length < whole.length ? from + text.length : null, length: whole.length };
      };
      return largest(2, LONGEST_PAGE, pageOf) ?? pageOf(2);
    },
  });
}
