#!/usr/bin/env node
// CommonJS, like the bundle, because Node starts it sooner than an ES module.
const [major, minor] = process.versions.node.split(".").map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`error: Escouade needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exitCode = 1;
} else {
  require("../dist/lib/main.cjs")
    .main(process.argv.slice(2))
    .then((status) => {
      process.exitCode ||= status;
    });
}
