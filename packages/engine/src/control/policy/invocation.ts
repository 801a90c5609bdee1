/** Paths are absolute, and not yet resolved. A path from a shell may hold `*` for a name that is not known. */
export type CallOutcome =
  /** `why` ends a sentence whose subject is the invocation. */
  | { readonly kind: "gate" | "refuse"; readonly why: string }
  /** `folder` is undefined if it is known only when the command runs. */
  | { readonly kind: "commit"; readonly folder: string | undefined }
  | { readonly kind: "write"; readonly path: string }
  /** `path` is undefined if it is known only when the command runs. */
  | { readonly kind: "delete"; readonly path: string | undefined }
  /** A program seems to change the path. That is too unsure to refuse, but enough to explain a real change. */
  | { readonly kind: "touch"; readonly path: string };

/** One program run, tool called or file written. */
export interface Invocation {
  /** The names that patterns are matched against. People are shown the first. */
  readonly names: readonly string[];
  readonly outcomes: readonly CallOutcome[];
}
