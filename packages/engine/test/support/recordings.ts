// A home that holds harnesses' recordings of the shop, with a way to rewrite their records.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { hookCallsOf, layOut } from "@escouade/engine/adapter";
import { beforeRemoval } from "../../../../test/support/scratch.ts";
import { filesUnder, streamOf } from "../../src/admin/conformance/sample.ts";
import { Database } from "../../src/store/journal/database.ts";
import { Home } from "./home.ts";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function linesAt(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return (change) => writeFileSync(path, lines.map((line) => `${change(line)}\n`).join(""));
}

function rowsAt(path) {
  const database = new Database(path);
  const tables = ["message", "part"].map((table) => [table, database.all(`SELECT id, data FROM ${table}`)]);
  beforeRemoval(() => database.close());
  return (change) =>
    database.transaction(() => {
      for (const [table, rows] of tables)
        for (const { id, data } of rows) database.run(`UPDATE ${table} SET data = ? WHERE id = ?`, change(data), id);
    });
}

export class Recording extends Home {
  /** `rewrite` takes a function from each record's text, as it was recorded, to its new text. */
  async add({ harness }) {
    const fixture = here(`../../../adapters-${harness}/test/fixtures/shop`);
    const sample = harness === "claude" ? here("../../../../demo") : fixture;
    const before = new Set(filesUnder(this.path));
    await layOut(sample, this.path);
    const writers = filesUnder(this.path)
      .filter((path) => !before.has(path) && /\.(?:jsonl|db)$/.test(path))
      .map((path) => (path.endsWith(".db") ? rowsAt(path) : linesAt(path)));
    return {
      hooks: hookCallsOf(sample, this.path),
      frames: streamOf(fixture, this.path),
      rewrite: (change) => writers.forEach((write) => write(change)),
    };
  }
}
