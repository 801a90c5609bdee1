/** Paths are absolute, and not yet resolved. One from a shell may hold `*` for a name that is not known. */
export type CallOutcome =
  /** `why` ends a sentence whose subject is the deed. */
  | { readonly kind: "gate" | "refuse"; readonly why: string }
  /** In a folder that may be known only when it runs. */
  | { readonly kind: "commit"; readonly folder: string | undefined }
  | { readonly kind: "write"; readonly path: string }
  /** With no path, what it deletes is known only when it runs. */
  | { readonly kind: "delete"; readonly path: string | undefined }
  /** A program seems to change this. That is too unsure to refuse, but enough to explain a real change. */
  | { readonly kind: "touch"; readonly path: string };

/** One program run, tool called or file written. */
export interface Invocation {
  /** What patterns are matched against. People are shown the first. */
  readonly names: readonly string[];
  readonly outcomes: readonly CallOutcome[];
}
