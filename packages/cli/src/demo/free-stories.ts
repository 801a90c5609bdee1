// The shop's work that goes through no workflow.
import { PullRequest } from "./pull-request.ts";
import type { Session } from "./session.ts";
import { lighterThan, type Studio } from "./studio.ts";

function write(session: Session, ...files: string[]): Session {
  return session
    .rewrite(...files)
    .run("npm test")
    .reply("It is written, and the tests pass.");
}

/** A piece that is planned in plan mode, and then reviewed over three days. */
function guestCheckout(studio: Studio, project: string): void {
  const guest = "src/guest.js";
  const pay = "src/checkout/form.js";
  const account = "src/account.js";
  const orders = "src/orders.js";
  const on = (days: number, hour: number) => studio.claude(project, "guest-checkout", studio.daysAgo(days, hour, 15));
  const first = on(15, 10).plan("Let people buy without making an account first.", "Guest checkout", (session) =>
    session.delegate("Explore", lighterThan(session), (helper) => helper.read(pay, account, orders).reply("Found.")),
  );
  write(first, guest, pay, account, orders, "src/mailer.js", "src/session.js");
  const request = new PullRequest(first, 48, "guest checkout").open().reviewed(guest, pay, account);
  request.movesTo(on(14, 9)).reviewed(guest, orders, account).failsInCi(pay, guest).reviewed(guest, pay);
  request.movesTo(on(12, 14)).reviewed(account, guest).merge();
}

function nodeUpgrade(studio: Studio, project: string): void {
  const session = studio.codex(project, "node-22", studio.daysAgo(19, 15, 30));
  write(session.type("Move the shop and its build to Node 22."), "src/server.js", "src/uploads.js", "scripts/build.js");
  const request = new PullRequest(session, 45, "move to Node 22").open();
  request.failsInCi("scripts/build.js").failsInCi("src/uploads.js", "src/server.js").merge();
}

/** A piece that is corrected twice. The next piece then begins in the same session. */
function cartBadge(studio: Studio, project: string): void {
  const badge = "src/header/badge.js";
  const cart = "src/cart.js";
  const session = studio.claude(project, "cart-badge", studio.daysAgo(7, 9, 20));
  write(session.type("Show the number of items on the cart icon in the header."), badge, cart, "src/header/menu.js");
  new PullRequest(session, 52, "fix the cart badge")
    .open()
    .corrected("That is wrong, it counts lines and not items.", badge, cart)
    .corrected("It is still broken after a reload.", badge, cart, "src/session.js")
    .merge();
  session.pause(5).type("Now shrink the product photos when they are uploaded to the shop.").checkOut("photos");
  write(session, "src/photos.js", "src/uploads.js", "src/gallery.js");
  new PullRequest(session, 53, "shrink photos").open();
}

export function playFreeStories(studio: Studio, project: string): void {
  for (const play of [nodeUpgrade, guestCheckout, cartBadge]) play(studio, project);
}
