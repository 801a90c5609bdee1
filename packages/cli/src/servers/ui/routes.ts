import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Boot } from "@escouade/engine/core";
import { NotFound, type UiBackend } from "@escouade/engine/runtime";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { shellOf } from "../../shell/page-html.ts";
import { actIn } from "./act.ts";
import { admit } from "./admission.ts";
import { Refusal } from "./refusal.ts";
import { reopeningPage } from "./reopening.ts";

const ROWS = 200;
const HEARTBEAT_MS = 15_000;
const RETRY_MS = 1000;
/** A reader that has fallen this far behind is dropped. It connects again, and gets the board as it then is. */
const MAX_UNSENT_BYTES = 4_000_000;

const HEADERS = new Map([
  ["Cache-Control", "no-store"],
  ["Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"],
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Referrer-Policy", "same-origin"],
  ["X-Content-Type-Options", "nosniff"],
]);

interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly query: URLSearchParams;
}

function send(response: ServerResponse, type: string, text: string, status = 200): void {
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(text);
}

function sendPage(response: ServerResponse, { html, policy }: ReturnType<typeof shellOf>, status = 200): void {
  response.setHeader("Content-Security-Policy", `${policy}; frame-ancestors 'none'`);
  send(response, "text/html", html, status);
}

const json =
  (answer: (exchange: Exchange) => Promise<unknown>) =>
  async (exchange: Exchange): Promise<void> =>
    send(exchange.response, "application/json", JSON.stringify(await answer(exchange)));

function idIn(query: URLSearchParams): string {
  const id = query.get("id");
  if (!id) throw new Refusal(400, "Add ?id= and an id.");
  return id;
}

function limitIn(query: URLSearchParams): number {
  const text = query.get("limit") ?? `${ROWS}`;
  if (!/^\d{1,9}$/.test(text)) throw new Refusal(400, "The limit is a whole number.");
  return Number(text);
}

function stream(backend: UiBackend, response: ServerResponse): void {
  const write = (text: string): void =>
    void (response.writableLength > MAX_UNSENT_BYTES ? response.destroy() : response.write(`${text}\n\n`));
  response.writeHead(200, { "Content-Type": "text/event-stream; charset=utf-8" });
  write(`retry: ${RETRY_MS}`);
  const heartbeat = setInterval(() => write(": alive"), HEARTBEAT_MS);
  const stop = backend.listen((news) =>
    write(`event: ${news.event}\ndata: ${JSON.stringify("data" in news ? news.data : {})}`),
  );
  response.once("close", () => {
    clearInterval(heartbeat);
    stop();
  });
}

function refuse(request: IncomingMessage, response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const message = error instanceof Error ? error.message : String(error);
  // The engine refuses an act as it would a command.
  const failure = error instanceof UsageError ? 400 : request.method === "POST" ? 409 : 500;
  const status = error instanceof Refusal ? error.status : error instanceof NotFound ? 404 : failure;
  // The rest of the request's body is not read, so the connection cannot be used again.
  if (request.method === "POST") response.setHeader("Connection", "close");
  if (request.headers["sec-fetch-dest"] !== "document")
    send(response, "application/json", JSON.stringify({ error: message }), status);
  else if (status === 401 && request.url === "/") sendPage(response, reopeningPage(message), status);
  else send(response, "text/plain", message, status);
}

export function routesOf(backend: UiBackend, token: string, boot: Boot): RequestListener {
  const page = ({ response }: Exchange): void => sendPage(response, shellOf(boot));
  const act = async ({ request }: Exchange) => {
    if (boot.isDemo) throw new Refusal(403, "This is a demo, so nothing can be changed. Start `escouade ui` to act.");
    return { message: await backend.act(await actIn(request)) };
  };
  const routes = new Map<string, readonly [method: string, answer: (exchange: Exchange) => unknown]>([
    ["/", ["GET", page]],
    ["/api/overview", ["GET", json(backend.overview)]],
    ["/api/board", ["GET", json(backend.board)]],
    ["/api/project", ["GET", json(({ query }) => backend.project(idIn(query), limitIn(query)))]],
    ["/api/subject", ["GET", json(({ query }) => backend.subjectPage(idIn(query)))]],
    ["/api/events", ["GET", ({ response }) => stream(backend, response)]],
    ["/api/act", ["POST", json(act)]],
  ]);

  return async (request, response) => {
    try {
      response.setHeaders(HEADERS);
      const { pathname, searchParams: query } = admit(request, token);
      const [method, answer] = routes.get(pathname) ?? [];
      if (!method || !answer) throw new Refusal(404, "Nothing is served at that path.");
      if (request.method !== method) {
        response.setHeader("Allow", method);
        throw new Refusal(405, `${pathname} takes ${method}.`);
      }
      await answer({ request, response, query });
    } catch (error) {
      refuse(request, response, error);
    }
  };
}
