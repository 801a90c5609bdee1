// The source of the plugin that `install` writes. It runs inside OpenCode, so it needs no package and lets no failure of
// its own out. One file serves both versions, so that an upgrade needs no new install.
import { entryPoint } from "./entry-point.ts";
import { REPORTING_1 } from "./reporting-1.ts";
import { REPORTING_2 } from "./reporting-2.ts";

export const pluginText = (command: readonly string[]): string =>
  `// Written by \`escouade install\`, and removed by \`escouade uninstall\`.
import { spawn, spawnSync } from "node:child_process";

const [program, ...args] = ${JSON.stringify(command)};
const TIMEOUT_MS = 10_000;
const MAX_WAITING = 200;

const run = ({ name, input }) =>
  new Promise((resolve) => {
    const child = spawn(program, [...args, name], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const timer = setTimeout(() => (child.kill(), resolve("")), TIMEOUT_MS);
    const end = (answer) => (clearTimeout(timer), resolve(answer));
    let output = "";
    child.on("error", () => end("")).on("close", () => end(output));
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stdin.on("error", () => {}).end(input);
  }).catch(() => "");

// One at a time, so that they are recorded in order.
const waiting = [];
let queue = Promise.resolve();
function send(name, payload) {
  if (waiting.length >= MAX_WAITING) return "";
  waiting.push({ name, input: JSON.stringify(payload) });
  return (queue = queue.then(() => run(waiting.shift())));
}

// Gives the session's next wake-up, or nothing as soon as none is expected.
const listen = (sessionID, signal) =>
  new Promise((resolve) => {
    const child = spawn(program, [...args, "listen"], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true, signal });
    let output = "";
    child.on("error", () => resolve("")).on("close", () => resolve(output.trim()));
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stdin.on("error", () => {}).end(JSON.stringify({ sessionID }));
  });

process.once("exit", () => {
  const deadline = Date.now() + TIMEOUT_MS;
  for (const { name, input } of waiting.splice(0))
    if (Date.now() < deadline) spawnSync(program, [...args, name], { input, timeout: TIMEOUT_MS, windowsHide: true });
});

async function answerTo(name, payload) {
  let timer;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, TIMEOUT_MS, "")));
  try {
    return JSON.parse(await Promise.race([send(name, payload), late])) ?? {};
  } catch {
    return {};
  } finally {
    clearTimeout(timer);
  }
}

${REPORTING_1}
${REPORTING_2}
${entryPoint("escouade")}`;
