// Filled in by the bundler.
declare const ESCOUADE_VERSION: string;
declare const ESCOUADE_BUILD: string;

export const VERSION: string = ESCOUADE_VERSION;
/** A hash of all the source. */
export const BUILD: string = ESCOUADE_BUILD;

/** Every bundled module lies in `dist/lib`. */
export const bundled = (path: string): URL => new URL(path, import.meta.url);
