import type { Screen } from "../terminal/screen.ts";
import { wrap } from "../terminal/text.ts";

/** What every part of a view needs to know. */
export interface Setting {
  readonly screen: Screen;
  readonly home: string;
  /** Paths under this folder are shown relative to it. */
  readonly folder?: string | undefined;
  readonly isDemo?: boolean;
  readonly isEveryone?: boolean;
  /** The harnesses' names, by id. */
  readonly labels: ReadonlyMap<string, string>;
  /** Called when a view offers a command that opens something. */
  readonly onOffer?: () => void;
}

/** Lines that belong together. An empty section takes no room. */
export type Section = readonly string[];

export const dimmed = (sentences: readonly string[], { screen }: Setting): Section =>
  sentences.flatMap((one) => wrap(one, screen.width)).map((line) => screen.paint("dim", line));

/** Joins sections with an empty line between them. */
export const joined = (sections: readonly Section[]): string[] =>
  sections.filter((one) => one.length > 0).flatMap((one, index) => (index === 0 ? one : ["", ...one]));
