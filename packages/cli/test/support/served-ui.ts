// A real `escouade ui`, and plain HTTP to it.
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { beforeRemoval } from "../../../../test/support/scratch.ts";
import { soon } from "./agent-home.ts";

export async function served(home, args = ["--port", "0"]) {
  const run = home.start(["ui", "--json", ...args]);
  const stop = () => {
    run.child.kill("SIGINT");
    return run;
  };
  // While it runs, it would start a supervisor again in a home that is being removed.
  beforeRemoval(stop);
  await soon(() => run.output.stdout).toContain("\n");
  const url = new URL(JSON.parse(run.output.stdout).url);
  const token = url.searchParams.get("token");
  const bearer = { Authorization: `Bearer ${token}` };

  const open = async (path, headers = bearer, body) => {
    const method = body === undefined ? "GET" : "POST";
    const asked = request({ host: url.hostname, port: url.port, path, method, headers, agent: false });
    const [response] = await once(asked.end(body), "response");
    return response;
  };
  const ask = async (...what) => {
    const response = await open(...what);
    const { statusCode: status, headers } = response;
    const body = await text(response);
    return { status, headers, body, ...(headers["content-type"].includes("json") && JSON.parse(body)) };
  };
  return {
    url,
    token,
    bearer,
    stop,
    ask,
    get: async (path) => JSON.parse((await ask(`/api/${path}`)).body),
    act: (act, headers = bearer) =>
      ask("/api/act", { "Content-Type": "application/json", ...headers }, JSON.stringify(act)),
    /** Gives a function that gives the data of the events of a name so far. */
    async events() {
      let heard = "";
      (await open("/api/events"))
        .setEncoding("utf8")
        .on("data", (more) => (heard += more))
        .on("error", () => {});
      return (name) =>
        Array.from(heard.matchAll(new RegExp(`^event: ${name}\ndata: (.*)\n\n`, "gm")), ([, data]) => JSON.parse(data));
    },
  };
}
