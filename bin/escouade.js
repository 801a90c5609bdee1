#!/usr/bin/env node
const [major, minor] = process.versions.node.split(".").map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`error: Escouade needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exitCode = 1;
} else {
  const { main } = await import("../dist/lib/main.js");
  process.exitCode = await main(process.argv.slice(2));
}
