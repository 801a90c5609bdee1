// The history from which Escouade 0.1.0 filled fixtures/team-format-1.sql. That file is never made again.
import { START } from "../../../adapters-claude/test/transcript.ts";
import { HOUR } from "../../../engine/test/support/home.ts";

export const HOLDER = "00000000-0000-4000-8000-000000000001";

export function oldHistory(home) {
  const started = (number, branch) =>
    home.session({ id: `0000000${number}-0000-4000-8000-000000000000`, at: START + number * HOUR, branch });
  return [
    started(1, "cart").play("/design", "/build", "/check", "/build").save(),
    started(2, "gift")
      .type("add gift cards")
      .write("gift.js")
      .reply()
      .type("it is still broken")
      .write("gift.js")
      .reply()
      .save(),
  ];
}
