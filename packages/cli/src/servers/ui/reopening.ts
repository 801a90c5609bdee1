// The page at the address without a token. It holds no data, and redirects with the token that the browser has stored.
import { createHash } from "node:crypto";

/** The storage key is the one in the page's `token.ts`. */
const SCRIPT = `const token = localStorage.getItem("escouade-token");
if (token) location.replace("/?token=" + encodeURIComponent(token) + location.hash);`;

export const reopeningPage = (refusal: string) => ({
  html: `<!doctype html><html lang="en"><title>Escouade</title><link rel="icon" href="data:,">
<p>${refusal}</p><script>${SCRIPT}</script></html>`,
  policy: `default-src 'none'; img-src data:; script-src 'sha256-${createHash("sha256").update(SCRIPT).digest("base64")}'`,
});
