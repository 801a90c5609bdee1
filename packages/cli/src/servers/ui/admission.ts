// Who may be answered: a client on this machine that has the token, and no other site's page.
// No cookie stands in for the token, since a browser would send it to every port of this machine.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Refusal } from "./refusal.ts";

const HOSTS = ["127.0.0.1", "localhost"];

const hashOf = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Gives the request's URL, or throws why it is refused. */
export function admit(request: IncomingMessage, token: string): URL {
  const { headers, socket, url: path = "" } = request;
  // A site can point a name of its own at this machine.
  const own = HOSTS.map((name) => new URL(`http://${name}:${socket.localPort}`)).find(
    ({ host }) => host === headers.host?.toLowerCase(),
  );
  if (!own) throw new Refusal(403, `This server answers only as ${HOSTS.join(" or ")}, on its own port.`);
  if (!path.startsWith("/")) throw new Refusal(400, "The request must name a path.");
  const url = new URL(own.origin + path);

  const isToken = (text: string | null | undefined): boolean => !!text && timingSafeEqual(hashOf(text), hashOf(token));
  const isGiven = [url.searchParams.get("token"), /^Bearer (.+)$/i.exec(headers.authorization ?? "")?.[1]].some(
    isToken,
  );
  // The printed address may be clicked in a terminal that is itself a web page.
  const isOpened = isGiven && url.pathname === "/" && headers["sec-fetch-dest"] === "document";
  const isForeign =
    (headers.origin ?? own.origin) !== own.origin ||
    (!isOpened && !["same-origin", "none"].includes(String(headers["sec-fetch-site"] ?? "none")));
  if (isForeign)
    throw new Refusal(403, "Another site's page may not use this server. Open the address that it printed.");
  if (isGiven) return url;
  throw new Refusal(401, "The token is missing or out of date. Open the address that `escouade ui` printed.");
}
