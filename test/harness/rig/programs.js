// The real harnesses, as their makers' native builds. Plain JavaScript, since a script installs them.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PINNED = fileURLToPath(new URL("../programs", import.meta.url));
const INSTALLED = fileURLToPath(new URL("../../../.cache/harnesses", import.meta.url));
const MANIFESTS = ["package.json", "package-lock.json"];

const inPackage = (name, file) => join(INSTALLED, "node_modules", `${name}-linux-${process.arch}`, file);
const codexTarget = `vendor/${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;

export const PROGRAMS = {
  claude: inPackage("@anthropic-ai/claude-code", "claude"),
  codex: inPackage("@openai/codex", `${codexTarget}/bin/codex`),
  opencode: inPackage("opencode", "bin/opencode"),
  opencode2: inPackage("@opencode/cli", "bin/opencode"),
  copilot: inPackage("@github/copilot", "copilot"),
  // OpenCode downloads ripgrep unless it is on the PATH, and Codex brings one.
  rg: inPackage("@openai/codex", `${codexTarget}/codex-path/rg`),
};

const bridge = (name) => join(INSTALLED, "node_modules/@agentclientprotocol", name, "dist/index.js");

/** As `npm install -g` leaves them, each with its own copy of its harness. */
export const BRIDGES = {
  "claude-agent-acp": bridge("claude-agent-acp"),
  "codex-acp": bridge("codex-acp"),
};

/** Claude Code's bridge needs a newer Node than Escouade does. */
export const NEWER_NODE = inPackage("node", "bin/node");

const missing = () =>
  Object.entries({ ...PROGRAMS, ...BRIDGES, node: NEWER_NODE }).flatMap(([name, path]) =>
    existsSync(path) ? [] : [name],
  );

export function installPrograms() {
  const stamp = join(INSTALLED, "stamp");
  const pins = MANIFESTS.map((name) => readFileSync(join(PINNED, name), "utf8")).join("");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins && missing().length === 0) return;

  mkdirSync(INSTALLED, { recursive: true });
  for (const name of MANIFESTS) copyFileSync(join(PINNED, name), join(INSTALLED, name));
  const flags = ["--prefix", INSTALLED, "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", ["ci", ...flags], { stdio: "inherit" });
  if (status !== 0) throw new Error("The harnesses could not be installed. npm's message is above.");
  // Each is an optional dependency, so that npm picks the processor's build. It also passes over a failed download.
  if (missing().length > 0)
    throw new Error(
      `npm left out ${missing().join(", ")}. They need glibc on x64 or arm64; if you have it, try again.`,
    );
  writeFileSync(stamp, pins);
}
