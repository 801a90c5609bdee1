import { printable } from "@escouade/engine/core";
import type { ComponentChildren } from "preact";

export interface Parent {
  readonly children?: ComponentChildren;
}

export const Link = ({ to, children }: Parent & { to: string | null }) =>
  to === null ? <span>{children}</span> : <a href={to}>{children}</a>;

/** One of the engine's sentences, in which backticks mark code. */
export const Prose = ({ text }: { text: string }) => (
  <>
    {printable(text)
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}
  </>
);

export type Tone = "good" | "busy" | "warn" | "bad" | "note" | "plain";

/** Each tone has a sign of its own in the style sheet, so that none is told by colour alone. */
export const Tag = ({ tone = "plain", children }: Parent & { tone?: Tone }) => (
  <span class={`tag ${tone}`}>{children}</span>
);

const STATES: readonly (readonly [Tone, RegExp])[] = [
  ["good", /^(?:done|completed?|merged|approved|reported|passed|met|verified)$/],
  ["busy", /^(?:working|running|starting|live|run|stand-up|rotate|dissolve|in.progress)$/],
  ["warn", /^(?:waiting|stalled|open|held|blocked|unverified|back)$/],
  ["bad", /^(?:failed|lost|denied|aborted|criteria-unmet|unmet)$/],
];

export const State = ({ is }: { is: string }) => (
  <Tag tone={STATES.find(([, words]) => words.test(is))?.[0]}>{is.replaceAll("-", " ")}</Tag>
);

export const Empty = ({ title, children }: Parent & { title: string }) => (
  <div class="empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
);

/** A name, with a quieter line under it. */
export const Named = ({ about, children }: Parent & { about: ComponentChildren }) => (
  <div class="named">
    <b>{children}</b>
    {about && <small>{about}</small>}
  </div>
);

export const widthOf = (part: number, whole: number) => ({ width: `${whole > 0 ? (100 * part) / whole : 0}%` });

/** A cost against the largest of its list. The hatched part is rework. */
export const CostBar = ({ usd, reworkUsd, most }: { usd: number | null; reworkUsd?: number | null; most: number }) => (
  <span class="meter" aria-hidden="true">
    <i class="fill first" style={widthOf((usd ?? 0) - (reworkUsd ?? 0), most)} />
    <i class="fill rework" style={widthOf(reworkUsd ?? 0, most)} />
  </span>
);
