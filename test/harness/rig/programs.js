// The real harnesses, as their makers' native builds. Plain JavaScript, since a script installs them.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { newestOf } from "./newest.js";

const PINNED = fileURLToPath(new URL("../programs", import.meta.url));
/** `--latest` sets this variable, for the script and for the tests that it starts. */
const IS_LATEST = process.env.HARNESS_RELEASES === "latest";
const INSTALLED = fileURLToPath(new URL(`../../../.cache/harnesses${IS_LATEST ? "-latest" : ""}`, import.meta.url));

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

const pinned = (name) => readFileSync(join(PINNED, name), "utf8");

function manifests() {
  if (!IS_LATEST) return { "package.json": pinned("package.json"), "package-lock.json": pinned("package-lock.json") };
  const { manifest, lines } = newestOf(JSON.parse(pinned("package.json")), process.arch);
  console.log(`The newest releases:\n${lines.map((line) => `  ${line}\n`).join("")}`);
  return { "package.json": JSON.stringify(manifest, null, 2) };
}

export function installPrograms() {
  const stamp = join(INSTALLED, "stamp");
  const files = manifests();
  const pins = Object.values(files).join("");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins && missing().length === 0) return;

  // What an earlier run left would keep a bridge's own harness at its old release.
  rmSync(INSTALLED, { recursive: true, force: true });
  mkdirSync(INSTALLED, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(INSTALLED, name), text);
  const flags = ["--prefix", INSTALLED, "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", [IS_LATEST ? "install" : "ci", ...flags], { stdio: "inherit" });
  if (status !== 0) throw new Error("The harnesses could not be installed. npm's message is above.");
  // Each is an optional dependency, so that npm picks the processor's build. It also passes over a failed download.
  if (missing().length > 0)
    throw new Error(
      `npm left out ${missing().join(", ")}. They need glibc on x64 or arm64; if you have it, try again.`,
    );
  writeFileSync(stamp, pins);
}
