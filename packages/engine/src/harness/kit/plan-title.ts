import { excerpt } from "../../base/text/excerpt.ts";

const HEADING = /^#{1,3}[ \t]+(\S.*)$/m;
/** Some models set the title in bold. */
const BOLD_OPENING = /^\*\*([^*\n]+)\*\*[ \t]*(?:\r?\n|$)/;
const LABEL = /^(?:implementation )?plan[ \t]*[:：—–-][ \t]*(?=\S)/i;
/** A section's heading, which many plans begin with. */
const UNTITLED = /^(?:(?:implementation )?plan|context|summary|overview|goal|problem)[\s:.]*$/i;

/** An excerpt of a Markdown plan's first heading. */
export function planTitle(plan: string | undefined): string | undefined {
  const opening = plan?.trimStart().slice(0, 600) ?? "";
  const title = (BOLD_OPENING.exec(opening) ?? HEADING.exec(opening))?.[1];
  return title === undefined || UNTITLED.test(title) ? undefined : excerpt(title.replace(LABEL, ""));
}
