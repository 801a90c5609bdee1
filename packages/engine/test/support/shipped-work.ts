// A project with no workflow, and two pieces of work that share a session.
import { HOUR, Home } from "./home.ts";

const NONE = { input: 0, output: 0, cacheRead: 0 };
const USD_PER_TOKEN_OUT = 15e-6;

export const run = (session, command, content = "ok") =>
  session.ask("Bash", { command }).result({ stdout: content }, { content });

/** Only a turn's last request is paid for, so that the turn costs just what it is given. */
export function turn(session, prompt, work, dollars = 3) {
  const request = session.request.bind(session);
  session.request = (blocks, options) => request(blocks, { tokens: NONE, ...options });
  work(session.type(prompt));
  delete session.request;
  return session.reply("Done.", { tokens: { ...NONE, output: Math.round(dollars / USD_PER_TOKEN_OUT) } });
}

/** "gift cards": a first try of $12, then a review of $6, a failed check of $3 and a correction of $3. "fix/totals": $3. */
export function shippedWork(title = "gift cards") {
  const home = new Home({});
  const first = home.session({ branch: "feat/gift-cards" });
  turn(first, "Add gift cards to the cart page of the shop", (one) => one.write("cards.js"), 9);
  turn(first, "Commit that and open a pull request", (one) => {
    run(one, 'git commit -m "Add cards" && git push');
    run(one, `gh pr create --title '${title}' --body x`, "https://github.com/a/shop/pull/204");
  });
  const second = home.session({ branch: "feat/gift-cards", at: first.at + HOUR });
  const repair = (one) => run(one.write("cards.js"), 'git commit -m "Mend" && git push');
  turn(second, "Address the review comments on PR 204", (one) => repair(run(one, "gh pr view 204 --comments")), 6);
  turn(second, "CI is failing on the pull request", (one) => repair(run(one, "gh pr checks 204")));
  turn(second, "That is wrong, it is still broken", (one) => run(repair(one), "gh pr merge 204"));
  second.branch = "fix/totals";
  turn(second, "Now round the totals of every invoice to the cent", (one) => one.write("totals.js"));
  return { home, first: first.save(), second: second.save() };
}
