import { groupBy, type Postmortem } from "@escouade/engine/core";
import type { Column } from "../../../shell/terminal/table.ts";
import type { Setting } from "../../../shell/views/setting.ts";

const SHORT_ID = 8;
/** This many characters are enough where every other id is known. */
const SHORTEST_ID = 4;
/** A team has ids that are not listed, and some harnesses begin theirs with the time. */
const TEAM_ID = 13;

/** The command that opens something, with as much of its id as tells it from the others. */
export function opener(
  { work, sessions, runs, squads, plans }: Postmortem,
  { isDemo, isEveryone, onOffer }: Setting,
  hasEveryId = false,
): (id: string) => string {
  const ids = [...work, ...sessions, ...runs, ...squads, ...plans].map(({ id }) => id);
  const alike = groupBy(ids, (id) => id.slice(0, SHORTEST_ID));
  return (id) => {
    onOffer?.();
    let length = isEveryone ? TEAM_ID : hasEveryId ? SHORTEST_ID : SHORT_ID;
    const others = alike.get(id.slice(0, SHORTEST_ID)) ?? [];
    while (length < id.length && others.some((other) => other !== id && other.startsWith(id.slice(0, length))))
      length++;
    const short = id.slice(0, length);
    // The id comes from a transcript and the command will be pasted into a shell, so an unusual id is quoted.
    const word = /^\w[\w.-]*$/.test(short) ? short : `-- '${short.replaceAll("'", "'\\''")}'`;
    return `escouade replay ${isDemo ? "--demo " : isEveryone ? "--everyone " : ""}${word}`;
  };
}

export function openColumn(...args: Parameters<typeof opener>): Column<{ readonly id: string }> {
  const open = opener(...args);
  return { text: ({ id }) => open(id), style: () => "dim" };
}
