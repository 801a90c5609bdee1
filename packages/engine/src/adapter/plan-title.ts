import { excerpt } from "../excerpt/excerpt.ts";

const HEADING = /^#{1,3}[ \t]+(?:(?:implementation )?plan[ \t]*[:：—–-][ \t]*)?(\S.*)$/im;
/** A section's heading, which many plans begin with. */
const UNTITLED = /^(?:(?:implementation )?plan|context|summary|overview|goal|problem)\W*$/i;

/** An excerpt of a Markdown plan's first heading. */
export function planTitle(plan: string | undefined): string | undefined {
  const title = HEADING.exec(plan?.slice(0, 600) ?? "")?.[1];
  return title === undefined || UNTITLED.test(title) ? undefined : excerpt(title);
}
