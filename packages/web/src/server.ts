// All that passes between the page and `escouade ui`.
import type { LiveBoard, PageAction } from "@escouade/engine/core";
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { isOffline } from "./boot.ts";
import { currentToken } from "./token.ts";

const RETRY_MS = 1500;
/** A document is not asked for again sooner than this, however busy the agents are. */
const REST_MS = 700;
const UNAUTHORIZED = 401;

export const NO_TOKEN =
  "This page's link is no longer valid. Open the one that `escouade ui` printed, or run it again.";
const NO_ANSWER = "Escouade does not answer. Is `escouade ui` still running?";

/** The server could not be reached, or no longer takes the page's token. */
class Disconnected extends Error {
  readonly connection: "lost" | "refused";

  constructor(connection: "lost" | "refused") {
    super(connection === "lost" ? NO_ANSWER : NO_TOKEN);
    this.connection = connection;
  }
}

async function request<Answer>(path: string, init?: RequestInit): Promise<Answer> {
  const headers = { ...init?.headers, authorization: `Bearer ${currentToken()}` };
  const response = await fetch(`api/${path}`, { ...init, headers }).catch(() => {
    throw new Disconnected("lost");
  });
  if (response.status === UNAUTHORIZED) throw new Disconnected("refused");
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `Escouade answered ${response.status}. Its terminal may say why.`);
}

export async function send(act: PageAction): Promise<string> {
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(act) };
  return (await request<{ message: string }>("act", init)).message;
}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export type Connection = "opening" | "live" | "lost" | "refused";

const changes = new EventTarget();
export const refresh = (): void => void changes.dispatchEvent(new Event("change"));

const LiveBoardContext = createContext<LiveBoard | null>(null);
export const BoardProvider = LiveBoardContext.Provider;
export const useBoard = (): LiveBoard | null => useContext(LiveBoardContext);

export function useStream(): { connection: Connection; board: LiveBoard | null } {
  const [connection, setConnection] = useState<Connection>("opening");
  const [board, setBoard] = useState<LiveBoard | null>(null);
  useEffect(() => {
    const open = (isAgain: boolean): void => {
      const events = new EventSource(`api/events?token=${encodeURIComponent(currentToken())}`);
      events.addEventListener("open", () => {
        setConnection("live");
        if (isAgain) refresh();
      });
      events.addEventListener("board", ({ data }) => setBoard(JSON.parse(data)));
      events.addEventListener("changed", refresh);
      // A browser gives a refused stream up for good, and does not say why it was refused.
      events.addEventListener("error", async () => {
        events.close();
        const failure = await request("board", { signal: AbortSignal.timeout(RETRY_MS) }).catch((error) => error);
        setConnection(failure instanceof Disconnected ? failure.connection : "lost");
        setTimeout(open, RETRY_MS, true);
      });
    };
    if (!isOffline) open(false);
  }, []);
  return { connection, board };
}

export interface Asked<Document> {
  readonly document: Document | null;
  readonly error: string | null;
}

/** A document that is kept up to date. The last one stays in view until the next has come. */
export function useDocument<Document>(path: string): Asked<Document> {
  const [asked, setAsked] = useState<Asked<Document>>({ document: null, error: null });
  const last = useRef<Document | null>(null);
  useEffect(() => {
    let isGone = false;
    let isBusy = false;
    let isStale = false;
    const load = async (): Promise<void> => {
      isStale = true;
      if (isBusy) return;
      isBusy = true;
      while (isStale && !isGone) {
        isStale = false;
        const next = await request<Document>(path).then(
          (document) => ({ document, error: null }),
          // The page says when it is cut off. Any other failure would pass unseen behind an old document.
          (failure) => ({ document: failure instanceof Disconnected ? last.current : null, error: reasonOf(failure) }),
        );
        if (isGone) return;
        last.current = next.document;
        setAsked(next);
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      isBusy = false;
    };
    void load();
    changes.addEventListener("change", load);
    return () => {
      isGone = true;
      changes.removeEventListener("change", load);
    };
  }, [path]);
  return asked;
}
