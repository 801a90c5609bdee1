// Run by npm when it packs the project or installs it from git.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./pnpm.js";

// `npm install -g git+…` first links the global package to its temporary clone, then unpacks the real one through
// that link and deletes the clone. With a plain folder in the link's place, the files land where they should.
function replaceLinkToClone() {
  const { npm_config_global: isGlobal, npm_config_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerPass } = process.env;
  if (isGlobal !== "true" || !prefix || isInnerPass || !basename(root).startsWith("git-clone")) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "escouade");
  if (
    !lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() ||
    realpathSync(installed) !== realpathSync(root)
  )
    return;
  unlinkSync(installed);
  mkdirSync(installed);
}

replaceLinkToClone();
await import("./ensure-build.js");
