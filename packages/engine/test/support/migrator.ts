// Stands for a later Escouade: it opens a journal with one more migration. The tests bundle it and run it.
import { Database } from "../../src/store/journal/database.ts";
import { MIGRATIONS, migrate } from "../../src/store/journal/format.ts";

const database = new Database(process.argv[2]);
migrate(database, [
  ...MIGRATIONS,
  "ALTER TABLE events ADD COLUMN visits INTEGER NOT NULL DEFAULT 0",
  "UPDATE events SET visits = visits + 1",
]);
database.close();
