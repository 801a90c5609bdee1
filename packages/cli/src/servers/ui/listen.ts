import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { Effect } from "effect";

const LOOPBACK = "127.0.0.1";

export class PortTaken extends Error {}

async function open(port: number, answer: RequestListener) {
  const server = createServer(answer).listen(port, LOOPBACK);
  try {
    await once(server, "listening");
    return server;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const fix = "Give another with --port, or --port 0 for any that is free.";
    if (code === "EADDRINUSE") throw new PortTaken(`Port ${port} is taken, perhaps by another \`escouade ui\`. ${fix}`);
    throw new Error(`Cannot listen on port ${port}: ${message}. ${fix}`, { cause: error });
  }
}

/** Serves this machine alone until the scope ends, and gives the origin. */
export const listen = (port: number, answer: RequestListener) =>
  Effect.acquireRelease(
    Effect.tryPromise({ try: () => open(port, answer), catch: (error) => error as Error }),
    (server) => Effect.sync(() => server.close().closeAllConnections()),
  ).pipe(Effect.map((server) => `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`));
