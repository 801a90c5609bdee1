import { plural } from "@escouade/engine/core";
import type { CountedTransition } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../../shell/terminal/screen.ts";
import { widthOf, wrap } from "../../../shell/terminal/text.ts";

/** Wraps a text after a lead, and indents its later lines to match. */
export function hanging(screen: Screen, lead: string, text: string, style?: Style, under?: string): string[] {
  const width = widthOf(lead);
  return wrap(text, screen.width - width).map(
    (line, index) => screen.paint("dim", index === 0 ? lead : (under ?? "").padEnd(width)) + screen.paint(style, line),
  );
}

export const takenText = ({ taken }: CountedTransition): string =>
  taken === 0 ? "never taken" : `taken ${plural(taken, "time")}`;

export const maxText = ({ max }: CountedTransition): string | null =>
  max === null ? null : `at most ${plural(max, "time")}`;

const WITNESSES = { text: null, history: "from history", both: "from text and history" } as const;

/** Most ways come from the text alone, which goes without saying. */
export const witnessText = ({ witness = "text", isRefined }: CountedTransition): string | null =>
  isRefined ? `from a model${witness === "text" ? "" : " and history"}` : WITNESSES[witness];

export const doubtText = ({ isDoubtful }: CountedTransition): string | null => (isDoubtful ? "doubtful" : null);

const MAX_LISTED = 4;

export function listed(names: readonly string[], inFull = false): string {
  const more = names.length - MAX_LISTED;
  return inFull || more < 2 ? names.join(", ") : `${names.slice(0, MAX_LISTED).join(", ")} and ${more} more`;
}
