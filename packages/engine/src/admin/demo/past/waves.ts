// The plan of the scripted history, and what its agents do.
import type { Plan, PlannedAgent } from "../../../domain/plan/plan.ts";
import type { Purpose } from "../../../domain/wave/events.ts";
import type { Seat } from "../../../domain/wave/state.ts";
import type { Cast, Performer, Troupe } from "./cast.ts";

const SHARED = "src/gifts/types.js";
export const TEST = "npm test";
/** This seat's branch passes alone, and fails once merged. */
export const RED = { seat: "E", output: "checkout: a gift card that covers the whole order still asks for a payment" };

const agent = (id: string, troupe: Troupe, task: string, file: string, ...dependencies: string[]): PlannedAgent => ({
  id,
  role: null,
  task,
  files: [`${file}.js`, `${file}.test.js`],
  repo: null,
  dependencies,
  harness: troupe.harness,
  model: troupe.models.flash,
});

export const planFor = ({ troupes: [first, second] }: Cast): Plan => ({
  title: "Gift cards",
  slug: "gift-cards",
  verdict: "SUITABLE",
  testCommand: TEST,
  lintCommand: null,
  contracts: [
    { name: "GiftCard", description: null, definition: "{ code, balanceCents, expiresOn }", location: SHARED },
  ],
  scaffolds: [{ file: SHARED, contents: null, importPath: null, repo: null }],
  qualityGates: [],
  waves: [
    {
      number: 1,
      agents: [
        agent("A", first, "Make and check gift card codes.", "src/gifts/codes"),
        agent("B", second, "Keep each card's balance, safely under concurrent orders.", "src/gifts/ledger"),
        agent("C", first, "Email a card to its recipient.", "src/gifts/email"),
      ],
    },
    {
      number: 2,
      agents: [
        agent("D", second, "Sell gift cards in the catalogue.", "src/gifts/product", "A", "C"),
        agent("E", first, "Pay with a gift card at checkout.", "src/checkout/gift", "A", "B"),
      ],
    },
  ],
  retries: [],
  workshop: { setup: null, copy: [], lockfiles: {}, repos: {}, checkMinutes: null },
});

/** Plays a turn, and gives the files of others that its branch then changes. */
export function turnOf({ id, planned: { files } }: Seat, purpose: Purpose, performer: Performer): string[] {
  if (purpose === "send-back") performer.run("git checkout HEAD~1 -- src/mailer.js");
  else performer.read(purpose === "work" ? "src/orders.js" : "src/checkout/pay.js");
  performer.edit(...files);
  // Agent B is slow, so that the others of its wave wait for it.
  if (id === "B")
    performer
      .run(TEST, "ledger: two orders at once spent the same balance")
      .read("src/db.js", "db/schema.sql")
      .edit(...files)
      .run(TEST, "ledger: timed out waiting for a lock")
      .read("src/checkout/pay.js")
      .edit(...files, ...files);
  const strays = id === "C" && purpose === "work" ? ["src/mailer.js"] : [];
  performer
    .edit(...strays)
    .run(TEST)
    .run("git commit -a");
  return strays;
}
