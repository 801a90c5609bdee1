// A change's way to the trunk: a commit, a pull request, its reviews and its checks.
import type { Session } from "./session.ts";

export class PullRequest {
  readonly #number: number;
  readonly #title: string;
  #session: Session;

  constructor(session: Session, number: number, title: string) {
    this.#session = session;
    this.#number = number;
    this.#title = title;
  }

  /** Goes on with the change in another session. */
  movesTo(session: Session): this {
    this.#session = session;
    return this;
  }

  open(): this {
    this.#session.pause(3).type("Commit this and open a pull request.");
    this.#push(this.#title)
      .show(`gh pr create --title "${this.#title}"`, `https://github.com/example/shop/pull/${this.#number}`)
      .reply("The pull request is open.");
    return this;
  }

  reviewed(...files: string[]): this {
    const prompt = "Address the review comments on the pull request.";
    return this.#repair(prompt, files, `gh pr view ${this.#number} --comments`);
  }

  failsInCi(...files: string[]): this {
    return this.#repair("CI is failing on the pull request.", files, `gh pr checks ${this.#number}`);
  }

  corrected(complaint: string, ...files: string[]): this {
    return this.#repair(complaint, files);
  }

  merge(): void {
    this.#session.pause(4).type("Merge it.").run(`gh pr merge ${this.#number} --squash`).reply("It is merged.");
  }

  #repair(prompt: string, files: readonly string[], look?: string): this {
    const session = this.#session.pause(12).type(prompt);
    if (look) session.run(look);
    session.rewrite(...files).run("npm test");
    this.#push("Mend what was found").reply("It is mended and pushed.");
    return this;
  }

  #push(message: string): Session {
    return this.#session.run(`git commit -am "${message}" && git push`);
  }
}
