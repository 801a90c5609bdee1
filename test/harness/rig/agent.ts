// A real harness in a sandbox, pointed at a scripted model: one session, prompted turn by turn.
import { onTestFinished } from "vitest";
import { putAll } from "../../support/scratch.ts";
import { ScriptedModel } from "./model/server.ts";

/** Starts a model for the harness, and gives the sandbox the settings and variables that lead there. */
export async function startModel(sandbox, harness) {
  const model = await new ScriptedModel(harness).listen();
  onTestFinished(() => model.close());
  sandbox.provide(harness);
  const { env, files } = harness.setUp(model.url, sandbox.project);
  Object.assign(sandbox.env, env);
  putAll(sandbox.home, files);
  return model;
}

export class Agent {
  /** The harness's own id, once there has been a turn. */
  session;

  constructor(sandbox, harness, model) {
    Object.assign(this, { sandbox, harness, model });
  }

  /**
   * Plays one turn. Gives what the person was `shown`, how many `requests` the model got, all that was `sent` in
   * them, and the `results` of this turn's tools as the model read them.
   */
  async prompt(text, ...script) {
    const { sandbox, harness, model } = this;
    const before = model.requests.length;
    model.follow(script);
    const { session, shown } = await harness.prompt(sandbox, text, this.session, script);
    if (model.surprises.length > 0) throw new Error(`${model.surprises.join("\n")}\n${shown}`);
    this.session = session;
    const requests = model.requests.slice(before);
    return {
      shown,
      requests: requests.length,
      sent: requests.map((request) => request.text).join("\n"),
      // Each request repeats the results of earlier turns.
      results: requests.at(-1)?.toolResults.slice(requests[0].toolResults.length) ?? [],
    };
  }

  /** A turn in which the person types a step's door. */
  type(step, ...script) {
    return this.prompt(`${this.harness.door(step)} discounts`, ...script);
  }
}
