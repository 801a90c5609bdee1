import { excerpt } from "../../base/text/excerpt.ts";
import type { Evidence } from "./discovery.ts";

export interface Passage {
  readonly text: { readonly shownPath: string };
  readonly sentence: { readonly text: string; readonly line: number };
}

export function evidenceOf(
  step: string,
  about: Evidence["about"],
  to: string | null,
  { text, sentence }: Passage,
  why: string,
): Evidence {
  return { step, about, to, path: text.shownPath, line: sentence.line, text: excerpt(sentence.text) ?? "", why };
}

export const sourceOf = ({ text, sentence }: Passage): { path: string; line: number } => ({
  path: text.shownPath,
  line: sentence.line,
});
