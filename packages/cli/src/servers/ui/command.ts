import { Installation, loadEveryone, onDisk, openUiBackend, spawnedAgentOf } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { withDemoHome } from "../../demo/demo-home.ts";
import { refuseClashes } from "../../features/replay/questions.ts";
import { audienceOf } from "../../shell/arguments/audience.ts";
import type { Handler, Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { bootOf } from "../../shell/page-html.ts";
import { jsonText } from "../../shell/terminal/json.ts";
import { untilLeft } from "../../shell/terminal/leaving.ts";
import { listen, PortTaken } from "./listen.ts";
import { routesOf } from "./routes.ts";
import { tokenIn } from "./token.ts";

const USUAL_PORT = 4747;
const TEAM_PORT = 4748;
const ANY_PORT = 0;

function portOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,5}$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new UsageError(`--port takes a number from 0 to 65535, not "${text}".`);
}

const serve = Effect.fnUntraced(
  function* (input: Input, folder: string, port: number | undefined) {
    const { adapters, dataFolder } = yield* Installation;
    const isDemo = input.has("demo");
    const isEveryone = input.has("everyone");
    const backend = isEveryone
      ? yield* (yield* Effect.promise(loadEveryone)).openTeamUiBackend(folder)
      : yield* openUiBackend({ folder, audience: audienceOf(input) });
    const token = tokenIn(dataFolder, input.has("new-token"));
    const routes = routesOf(backend, token, bootOf(adapters, input));
    const usual = isEveryone ? TEAM_PORT : USUAL_PORT;
    // On the usual port, the demo's token would replace the user's own in the browser.
    const origin = yield* listen(port ?? (isDemo ? ANY_PORT : usual), routes).pipe(
      Effect.catchIf(
        (error) => port === undefined && error instanceof PortTaken,
        () => {
          process.stderr.write(`warning: Port ${usual} is taken, so bookmarks will not lead to this server.\n`);
          return listen(ANY_PORT, routes);
        },
      ),
    );
    const url = `${origin}/?token=${token}`;
    const words = `${isDemo ? "A scripted demo" : "Escouade"} is at ${url}\nCtrl+C ends it.`;
    const announce = Effect.sync(() => process.stdout.write(`${input.has("json") ? jsonText({ url }) : words}\n`));
    yield* Effect.raceFirst(untilLeft, Effect.andThen(announce, backend.follow));
  },
  Effect.scoped,
  Effect.provide(onDisk),
);

export const uiCommand: Handler = async (input) => {
  const port = portOf(input.value("port"));
  refuseClashes(input);
  if (spawnedAgentOf(thisHost()) !== undefined)
    throw new Error("An agent that Escouade runs cannot start the page, which acts as a person.");
  await (input.has("demo")
    ? withDemoHome((home, folder) => runEngine(serve(input, folder, port), { home, env: {} }))
    : runEngine(serve(input, projectFolder(input), port)));
  return { json: undefined, text: () => [] };
};
