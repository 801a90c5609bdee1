// Stands in for `bin/escouade.cjs`: it notes the event of each hook, then runs the real command on the same input.
const { appendFileSync, closeSync, openSync, readFileSync, rmSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

const [command, , named] = process.argv.slice(2);
if (command === "hook") {
  const payload = readFileSync(0, "utf8");
  appendFileSync(join(__dirname, "fired"), `${named ?? JSON.parse(payload).hook_event_name}\n`);
  const copy = join(__dirname, `payload-${process.pid}`);
  writeFileSync(copy, payload);
  // A file opens under the lowest free number, which is then that of standard input.
  closeSync(0);
  openSync(copy, "r");
  rmSync(copy);
}
module.exports = require("./real.cjs");
