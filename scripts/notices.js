import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|notice|third[-_]party)/i;

/** The licence texts of the packages that some bundled modules come from. */
export function noticesFor(moduleIds) {
  const folders = new Set(moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
  const notices = Array.from(folders, (folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
    if (files.length === 0) throw new Error(`${name} is bundled and has no licence file to pass on.`);
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
    ].join("\n\n");
  });
  const preface = "Escouade's bundle includes the packages below. SQLite itself is in the public domain.";
  return `${[preface, ...notices.sort()].join(`\n\n${"-".repeat(78)}\n\n`)}\n`;
}
