// Six weeks of work in two projects. Only what the agents did is written here: every figure and finding is the engine's.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Change } from "./change.ts";
import { playFreeStories } from "./free-stories.ts";
import { MINUTE, type Session } from "./session.ts";
import { backdate, type Studio } from "./studio.ts";

export const SHOP = "shop";
export const SITE = "storefront";
/** How many days ago each thing happened that is not a story. */
export const DAYS = { recording: 41, secondVersion: 22, squad: 5, plan: 3 };

const PLAIN = { hasCritic: false };

function underTheFirstVersion(studio: Studio): void {
  const rates = studio.claude(SHOP, "shipping", studio.daysAgo(38, 10, 12));
  new Change(rates, "charge shipping by weight", "src/shipping.js", "src/cart.js").ship(38, { ...PLAIN, returns: 1 });

  const stock = studio.codex(SHOP, "stock", studio.daysAgo(33, 14, 5));
  new Change(stock, "warn when stock runs low", "src/stock.js", "src/mailer.js").ship(40, PLAIN);

  const vat = studio.claude(SHOP, "vat", studio.daysAgo(30, 9, 40));
  const invoices = new Change(vat, "show VAT on invoices", "src/invoice.js", "src/tax.js", "src/orders.js");
  invoices.scope().design(PLAIN).build().sentBack().sentBack().check().pullRequest(41).reviewed("src/tax.js").merge();

  const search = studio.claude(SHOP, "search", studio.daysAgo(25, 15, 20));
  new Change(search, "search products by name", "src/search.js", "src/catalogue.js").ship(43, { ...PLAIN, returns: 1 });
}

function underTheSecondVersion(studio: Studio): void {
  const wishes = studio.claude(SHOP, "wish-list", studio.daysAgo(20, 11, 2));
  new Change(wishes, "keep a wish list", "src/wishes.js", "src/account.js").ship(44);

  // Planned in the evening on one harness, and built the next morning on another.
  const evening = studio.claude(SHOP, "refunds", studio.daysAgo(17, 17, 35));
  const refunds = new Change(evening, "refund part of an order", "src/refunds.js", "src/orders.js", "src/invoice.js");
  refunds.scope().design();
  const morning = studio.codex(SHOP, "refunds", studio.daysAgo(16, 9, 10));
  refunds.movesTo(morning).build().sentBack().check().pullRequest(47).merge();

  const reviews = studio.claude(SHOP, "ratings", studio.daysAgo(13, 13, 45));
  const ratings = new Change(reviews, "let buyers rate products", "src/ratings.js", "src/catalogue.js");
  ratings.scope().design();
  ratings.build((session) => {
    session.edit("src/ratings.js", "src/ratings.test.js");
    reviews.hitLimit().pause(40).type("Go on.").edit("src/catalogue.js").run("npm test");
  });
  ratings.check().pullRequest(49).merge();

  const sorting = studio.codex(SHOP, "sorting", studio.daysAgo(10, 10, 30));
  new Change(sorting, "sort the catalogue by price", "src/catalogue.js", "src/search.js").ship(50);

  // In a hurry: no design, and one more edit after the check.
  const hurry = studio.claude(SHOP, "rounding", studio.daysAgo(8, 16, 48));
  new Change(hurry, "round totals to the cent", "src/cart.js", "src/tax.js").scope().build().check();
  hurry
    .pause(2)
    .type("Round the shipping too.")
    .read("src/shipping.js")
    .edit("src/shipping.js")
    .reply("It is rounded.");
}

/** Three returns where two are allowed, with a lunch in the middle. */
function theBadDay(studio: Studio): void {
  const pay = "src/checkout/pay.js";
  const webhook = "src/checkout/webhook.js";
  const orders = "src/orders.js";
  const session = studio.claude(SHOP, "payments", studio.daysAgo(1, 10, 50));
  const files = [pay, webhook, orders, "src/cart.js", "src/invoice.js", "src/refunds.js", "src/mailer.js"];
  const change = new Change(session, "retry failed payments", ...files);
  const mend = (agent: Session): Session =>
    agent
      .read(...files)
      .edit(pay, webhook, orders, pay, webhook)
      .run("npm test");

  change.scope().design().build().check("FAIL");
  change.build((agent) => {
    for (let round = 0; round < 7; round++)
      agent
        .read(pay, orders)
        .edit(webhook)
        .run("npm test", `${7 - round} failing`);
    mend(agent);
  });
  change.check("FAIL");
  session.waitUntil(session.at + 75 * MINUTE);
  change.build((agent) => {
    for (let round = 0; round < 5; round++)
      agent.run("npx playwright test", "Error: connect ECONNREFUSED 127.0.0.1:4242");
    mend(agent);
  });
  change.check("FAIL").build(mend).check().pullRequest(57);
}

function inTheStorefront(studio: Studio): void {
  const dark = studio.codex(SITE, "dark", studio.daysAgo(27, 11, 15));
  new Change(dark, "add a dark theme", "src/theme.js").ship(11, PLAIN);
  const images = studio.claude(SITE, "images", studio.daysAgo(11, 15, 5));
  new Change(images, "load images lazily", "src/gallery.js").ship(12, { ...PLAIN, returns: 1 });
}

/** One agent runs its tests, and one has asked a question. */
function rightNow(studio: Studio): void {
  const busy = studio.codex(SHOP, "tracking", studio.now);
  new Change(busy, "email a tracking link", "src/mailer.js", "src/shipping.js").scope().design();
  busy.pause(2).type("/build").read("src/mailer.js").edit("src/mailer.js", "src/shipping.js").begin("npm test");
  studio.endAt(busy, studio.now - 10_000);
  const plan = "- [x] Keep the carrier's number\n- [ ] Put the link in the email\n- [ ] Show it on the order's page\n";
  backdate(join(studio.home, SHOP, ".planning", "PLAN.md"), plan, studio.now - MINUTE);
  rmSync(join(studio.home, SHOP, ".planning", "CHECK.md"));

  const asking = studio.claude(SITE, "languages", studio.now);
  new Change(asking, "translate the checkout", "src/checkout.js").scope();
  asking.pause(2).type("/design").read(".planning/SCOPE.md");
  studio.endAt(asking.ask("Should the language follow the browser or the account?"), studio.now - 4 * MINUTE);
}

export function playStories(studio: Studio): void {
  for (const play of [underTheFirstVersion, underTheSecondVersion, theBadDay, inTheStorefront, rightNow]) play(studio);
  playFreeStories(studio, SHOP);
}
