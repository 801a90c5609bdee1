// Whether `.escouade/.gitignore` keeps the workflow files out of git. It runs nothing in the repository.
import { dirname, join } from "node:path";
import picomatch from "picomatch/posix.js";
import { readOwnText } from "./folder.ts";

/** The last line that matches decides. */
function ignores(lines: readonly string[], path: string, isFolder: boolean): boolean {
  const last = lines.findLast((line) => {
    const pattern = line.replace(/^!/, "").replace(/\/$/, "");
    if (pattern.replace(/^\//, "") === "" || (line.endsWith("/") && !isFolder)) return false;
    const glob = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`;
    // To git, `folder/**` is what the folder holds, and not the folder.
    return picomatch(glob.replace(/\/\*\*$/, "/**/*"), { dot: true, noextglob: true, nobrace: true, nonegate: true })(
      path,
    );
  });
  return last !== undefined && !last.startsWith("!");
}

export function ignoreWarnings(folder: string): string[] {
  const path = join(dirname(folder), ".gitignore");
  try {
    const all = (readOwnText(path) ?? "").split("\n").map((line) => line.trimEnd());
    const lines = all.filter((line) => /^[^#]/.test(line) && line.split("*").length <= 6);
    if (!ignores(lines, "workflows", true) && !ignores(lines, "workflows/a.yml", false)) return [];
  } catch {
    return [];
  }
  return [
    `${path} hides the workflow files from git. To share them, add the lines \`!workflows/\` and \`!workflows/*\`.`,
  ];
}
