/** What a tool call would do, in the terms that a policy judges. Paths may be relative to the session's folder. */
export type Action =
  /** The call changes nothing: it reads, searches, fetches, thinks, or launches a sub-agent under the same rules. */
  | { readonly kind: "read" }
  /** With no path, the call does not say what it changes. A move deletes one path and writes another. */
  | { readonly kind: "write"; readonly paths: readonly string[]; readonly deletes?: readonly string[] | undefined }
  | { readonly kind: "shell"; readonly command: string; readonly cwd?: string | undefined }
  | { readonly kind: "mcp"; readonly server: string | undefined; readonly tool: string }
  | { readonly kind: "other"; readonly tool: string };
