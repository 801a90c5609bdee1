import type { Folder, Word } from "./words.ts";

/** One program, as a shell or another program would start it. */
export interface Call {
  readonly program: string;
  readonly args: readonly Word[];
  readonly folder: Folder;
  /** The text of its here-document. */
  readonly input: Word | undefined;
}
