// Picks sections out of what an agent wrote, which follows a template loosely.

const HEADING = /^(?:#{1,6}\s+(.+)|\*\*([^*]+)\*\*:?\s*$)/;
const FENCE = /^\s*(?:```|~~~)/;
const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+/;

/** The items and paragraphs under the headings that match, each on one line. Code blocks are left out. */
export function pointsUnder(text: string, wanted: RegExp): string[] {
  const points: string[][] = [];
  let isWanted = false;
  let isCode = false;
  let isBroken = true;
  for (const line of text.split(/\r\n?|\n/)) {
    const heading = HEADING.exec(line);
    if (FENCE.test(line)) isCode = !isCode;
    else if (isCode) continue;
    else if (heading) isWanted = wanted.test(heading[1] ?? heading[2] ?? "");
    else if (isWanted && line.trim() !== "") {
      if (isBroken || BULLET.test(line)) points.push([]);
      points.at(-1)?.push(line.replace(BULLET, "").trim());
      isBroken = false;
      continue;
    }
    isBroken = true;
  }
  return points.map((lines) => lines.join(" "));
}
