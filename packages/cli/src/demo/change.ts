// One change on its way through the workflow: what an agent does in each step when all goes well.
import { PullRequest } from "./pull-request.ts";
import type { Session } from "./session.ts";
import { lighterThan } from "./studio.ts";

const PLAN = ".planning/PLAN.md";

export class Change {
  readonly #title: string;
  readonly #files: readonly string[];
  #session: Session;

  constructor(session: Session, title: string, ...files: string[]) {
    this.#session = session;
    this.#title = title;
    this.#files = files;
  }

  /** Goes on with the change in another session. */
  movesTo(session: Session): this {
    this.#session = session;
    return this;
  }

  scope(): this {
    this.#session.type(`/scope ${this.#title}`);
    this.#consult("scout", "These are the files concerned.", "README.md");
    this.#session.edit(".planning/SCOPE.md").reply("The scope is written.");
    return this;
  }

  /** The workflow's second version has a critic read the plan. */
  design({ hasCritic = true } = {}): this {
    this.#enter("design")
      .read(".planning/SCOPE.md", ...this.#files)
      .edit(PLAN);
    if (hasCritic) this.#consult("critic", "The plan misses one case.", PLAN).edit(PLAN);
    this.#session.reply("The plan is written.");
    return this;
  }

  /** `work` takes the place of the usual edits and tests. */
  build(work?: (session: Session) => void): this {
    const session = this.#enter("build").read(PLAN);
    if (work) work(session);
    else for (const file of this.#files) session.rewrite(file).run("npm test");
    session.edit(PLAN).reply("Every box is ticked.");
    return this;
  }

  check(verdict: "PASS" | "FAIL" = "PASS"): this {
    this.#enter("check");
    this.#consult("reviewer", verdict, PLAN).edit(".planning/CHECK.md").reply(`Verdict: ${verdict}`);
    return this;
  }

  /** Plays a check that fails, and the build that mends its first file. */
  sentBack(): this {
    const [file = ""] = this.#files;
    return this.check("FAIL").build((session) =>
      session.read(".planning/CHECK.md", file).edit(file, file).run("npm test"),
    );
  }

  /** Plays the change from its scope to its merge, with `returns` checks that fail on the way. */
  ship(number: number, { hasCritic = true, returns = 0 } = {}): void {
    this.scope().design({ hasCritic }).build();
    for (let count = 0; count < returns; count++) this.sentBack();
    this.check().pullRequest(number).merge();
  }

  pullRequest(number: number): PullRequest {
    return new PullRequest(this.#session, number, this.#title).open();
  }

  /** A person reads the last answer first. */
  #enter(step: string): Session {
    return this.#session.pause(2.5).type(`/${step}`);
  }

  #consult(role: string, answer: string, first: string): Session {
    return this.#session.delegate(role, lighterThan(this.#session), (helper) =>
      helper.read(first, ...this.#files).reply(answer),
    );
  }
}
