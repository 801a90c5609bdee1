import { type Look, watch } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler } from "../../shell/arguments/command.ts";
import { keepSmall } from "../../shell/footprint.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { Display } from "../../shell/terminal/display.ts";
import { jsonText } from "../../shell/terminal/json.ts";
import { untilLeft } from "../../shell/terminal/leaving.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { fit } from "../../shell/terminal/text.ts";
import { warn } from "../../shell/terminal/warn.ts";
import { boardRequest, boardSetting } from "./agents.ts";
import { Alerts } from "./alerts.ts";
import { BackgroundSync } from "./background-sync.ts";
import { agentsView } from "./view.ts";

const MAX_WARNINGS = 3;

export const watchCommand: Handler = async (input) => {
  keepSmall();
  const request = boardRequest(input);
  const setting = await boardSetting();
  const { stdout, env } = process;
  const display = stdout.isTTY && env.TERM !== "dumb" && !input.has("json") ? new Display(stdout) : undefined;
  let latest: Look | undefined;
  let problem = "";
  let printed = "";
  let warned: readonly string[] = [];

  const draw = (): void => {
    if (!latest) return;
    const { board } = latest;
    const frame = { board, project: request.all ? undefined : latest.project };
    const warnings = [problem, alerts.problem ?? "", sync.problem ?? "", ...board.warnings].filter(Boolean);
    if (display) {
      const screen = screenOf(stdout, env);
      const notes = warnings
        .slice(0, MAX_WARNINGS)
        .map((text) => screen.paint("yellow", fit(`warning: ${text}`, screen.width)));
      const height = stdout.rows > 0 ? stdout.rows - notes.length - 1 : undefined;
      return display.draw([...agentsView({ ...frame, height }, { ...setting, screen }), ...notes]);
    }
    // A pipe gets the board again only when more than the time has changed.
    const state = JSON.stringify({ ...board, at: 0 });
    if (state !== printed)
      stdout.write(input.has("json") ? `${jsonText(board)}\n` : `${agentsView(frame, setting).join("\n")}\n\n`);
    warn(warnings.filter((warning) => !warned.includes(warning)));
    [printed, warned] = [state, warnings];
  };
  const alerts = new Alerts(draw);
  const sync = new BackgroundSync(draw);
  const show = (look: Look | Error): void => {
    problem = look instanceof Error ? `Not up to date. ${look.message}` : "";
    if (!(look instanceof Error)) {
      latest = look;
      alerts.update(look.board, look.config.notify);
      sync.notice(look);
    }
    draw();
  };

  const redraw = (): void => {
    display?.forget();
    draw();
  };
  // Ctrl-Z hands the terminal to the shell, which needs its own screen and a cursor.
  const suspend = (): void => {
    display?.close();
    process.kill(process.pid, "SIGSTOP");
  };

  stdout.on("resize", redraw);
  if (display && process.platform !== "win32") process.on("SIGTSTP", suspend).on("SIGCONT", redraw);
  try {
    await runOnDisk(Effect.raceFirst(watch(request, show), untilLeft));
  } finally {
    // A command that ends later must not draw on the shell's screen.
    latest = undefined;
    sync.stop();
    display?.close();
  }
  return { json: undefined, text: () => [] };
};
