// The page as one document, for the server and for the file alike.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Adapter, reasonOf } from "@escouade/engine/adapter";
import type { Boot } from "@escouade/engine/core";
import type { Input } from "./arguments/command.ts";
import { bundled, VERSION } from "./build.ts";

function built(name: string): string {
  try {
    // A browser hashes a script with its line ends made plain.
    return readFileSync(bundled(`../web/${name}`), "utf8").replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new Error(`Cannot read the page's ${name}: ${reasonOf(error)}. Install Escouade again.`, { cause: error });
  }
}

const escaped = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const bootOf = (harnesses: readonly Pick<Adapter, "harness" | "label">[], input: Input): Boot => ({
  version: VERSION,
  isDemo: input.has("demo"),
  isEveryone: input.has("everyone"),
  labels: Object.fromEntries(harnesses.map(({ harness, label }) => [harness, label])),
  saved: null,
});

/** The policy lets only the page's own script run. A saved page has no server, and may make no request. */
export function shellOf(boot: Boot): { readonly html: string; readonly policy: string } {
  // HTML would replace a NUL, which the graph layout has in a string, and the script would no longer match its hash.
  const script = built("page.js")
    .replace(/<(?=\/?script|!--)/gi, "\\x3C")
    .replaceAll("\0", "\\x00");
  const style = built("page.css").replace(/<(?=\/style)/gi, "\\3C ");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    // Plots bring style elements of their own, which can load nothing.
    "style-src 'unsafe-inline'",
    "img-src data:",
    ...(boot.saved ? [] : ["connect-src 'self'"]),
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${boot.saved ? `${escaped(boot.saved.subject.name)} · ` : ""}Escouade</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="app"></div>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="escouade">${JSON.stringify(boot).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
  return { html, policy };
}
