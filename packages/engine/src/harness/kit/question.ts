const MAX_TAIL = 3000;
/** A remark after a question is brief. A longer text has answered it. */
const MAX_REMARK = 240;
const NO_PROSE = /```[^]*?(?:```|$)|`[^`\n]*`|:\/\/\S+/g;
/** A line of a list or a table, or the continuation of such a line. */
const OPTION = /^(?:\s*(?:[-*•+|]\s|[*_]{0,2}(?:option )?[[(]?(?:\d{1,2}|[a-z])[*_]{0,2}[.):\]])|\s{2,}\S)/i;
const QUESTION = /[?？؟][*_"'”)\s]*$/;
/** An agent that asks why goes on to say why. */
const RHETORICAL = /\bWhy\b[^.?!\n]{0,80}\?(?=\s*\p{Lu})/gu;
const ASKS = /[?？؟]/;

/** Whether a reply ends on a question: in its last paragraph, or with only options or a remark after it. */
export function asksQuestion(reply: string): boolean {
  const tail = reply.trimEnd().slice(-MAX_TAIL);
  if (!ASKS.test(tail)) return false;
  const paragraphs = tail
    .replace(NO_PROSE, "code")
    .replace(RHETORICAL, "")
    .split(/\n\s*\n/);
  if (ASKS.test(paragraphs.at(-1) ?? "")) return true;
  let remark = 0;
  for (const line of paragraphs.flatMap((paragraph) => paragraph.split("\n")).reverse()) {
    // A question in a heading is answered by the text under it.
    if (line.startsWith("#")) return false;
    if (OPTION.test(line)) continue;
    if (QUESTION.test(line)) return true;
    remark += line.length;
    if (remark > MAX_REMARK) return false;
  }
  return false;
}
