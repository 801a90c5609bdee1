import { expect, test } from "vitest";
import { execute } from "../../src/domain/aggregate.ts";
import { World } from "../support/squad-world.ts";

const plain = (squad) => structuredClone({ ...squad, snapshot: squad.snapshot.value });
const PERSON = { is: "person" };

test("deciding changes no state, and nor does a refused command", () => {
  const { aggregate, squad, at } = new World().run(({ what }) => (what === "work" ? "hold" : "good"));
  const before = plain(squad);
  const send = { type: "send", to: "mason", text: "Use semicolons." };
  expect(aggregate.decide(squad, send, PERSON, at)).toMatchObject([{ type: "message-sent", to: "mason" }]);
  const change = { type: "ownership-set", name: "tiler", owns: ["src/**"] };
  expect(execute(aggregate, squad, { type: "change", change }, PERSON, at).refusal).toContain("mason");
  expect(plain(squad)).toEqual(before);

  expect(execute(aggregate, squad, send, PERSON, at).events).toHaveLength(1);
  expect(squad.messages).toHaveLength(before.messages.length + 1);
});
