// Takes a machine's folders out of a document that is to leave it.
import { getOrCreate } from "../../base/collections.ts";
import type { SubjectPage } from "./document.ts";
import { MARKED_SPACE, marked, unmarked, withSpacesMarked } from "./spaced-paths.ts";

const SLASH = String.raw`(?:[\\/]{1,4}|%2F|%5C)`;
const NAME = String.raw`[^\s\\/"'\x60<>|:;,()[\]{}]+`;
const REST = `(?:${SLASH}${NAME})*${SLASH}?`;
/** A drive, as Windows, Git Bash, WSL and a file's URL spell it. */
const DRIVE = String.raw`(?:file:/{0,3})?(?:(?:\\\\[?.]\\)?(?<![a-z])[a-z](?::|%3A)|/(?:mnt/|cygdrive/)?[a-z](?=/))?`;
/** Where a path can start: not inside a relative path or a glob, and not at a closing tag. */
const START = String.raw`(?<![\p{L}\p{N}_.*~\\/)\]}-])(?!(?<=<)/[\w-]+>)`;
const END = String.raw`(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`;
const ADDRESS = /\b(?!file:)([a-z][a-z\d+.-]{1,30}):\/\/([^\s/?#"'<>]*)([^\s?#"'<>]*)([^\s"'<>]*)/gi;
/** Where a web address's own path gives way to one on a disk. */
const DISK_IN_ADDRESS =
  /(?:\/@fs|\/(?=\/)|(?=(?:\/|%2F)(?:[a-zA-Z](?::|%3A)|Users|Volumes|home|root|tmp|var|opt|etc|usr|mnt|srv|private|workspaces)(?:\/|%2F|%5C)))/;
/** A path has at least two names, since one name after a slash is a command. */
const ANY_PATH = new RegExp(
  String.raw`${START}(?:file:(?:/{1,3}[a-z]:)?|file%3A|[a-z](?::|%3A)|~|(?<=\s|^)-[a-z](?=/)|(?:/|%2F)${NAME}|\\\\${NAME})(?:[\\/]{1,4}|%2F|%5C)${NAME}${REST}`,
  "giu",
);
const ANY_HOME = /^.*?[\\/](?:Users|home)[\\/][^\\/]+/i;
const ABSOLUTE = /^(?:[\\/]|[a-z]:[\\/])/i;
/** These fields hold a path and nothing else, so the path may have spaces. */
const PATH_FIELDS = new Set(["file", "path", "folder", "project"]);

const namesIn = (path: string): string[] =>
  path
    .replace(/^(?:\\\\[?.]\\)?[a-z]:/i, "")
    .split(/[\\/]|%2F|%5C/i)
    .filter((name) => name !== "");

/** A home folder is named after its owner, so it becomes `~`. */
const lastPartOf = (path: string): string =>
  /^(?:Users|home)$/i.test(namesIn(path).at(-2) ?? "") ? "~" : (namesIn(path).at(-1) ?? "");

const signSpelling = (sign: string): string =>
  `(?:[${/[\\\]^]/.test(sign) ? `\\${sign}` : sign + marked(sign)}]|%${sign.charCodeAt(0).toString(16)})`;

const spelling = (path: string): string =>
  namesIn(path)
    .map((name) => SLASH + name.replace(/[ $'()*+,.?[\\\]^{|}]/g, signSpelling))
    .join("");

/** Tries the longest spelling first. With no spellings, the pattern matches nothing. */
const anyOf = (spellings: readonly string[]): string =>
  `(?:${[...new Set(spellings)].sort((a, b) => b.length - a.length).join("|") || "(?!)"})`;

/** A path inside one of the projects becomes relative to it, and any other keeps its last part. */
export function pathRemover(projects: readonly string[], home: string): (text: string) => string {
  const homes = [home, ...projects.flatMap((project) => ANY_HOME.exec(project)?.[0] ?? [])].filter(spelling);
  const roots = projects.filter((project) => spelling(project) && !homes.includes(project));
  const inProject = new RegExp(`${START}${DRIVE}${anyOf(roots.map(spelling))}${END}(${SLASH}(?=${NAME}))?`, "giu");
  // A home of one name, such as /root, could also be the middle of a relative path.
  const isDeep = (path: string): boolean => namesIn(path).length > 1;
  const spelled = homes.map((one) => (isDeep(one) ? "" : START) + spelling(one));
  const inHome = new RegExp(`${DRIVE}${anyOf(spelled)}${END}(?!${MARKED_SPACE}|%20)(${REST})`, "giu");
  // Harnesses name a project's folder after its path, with a dash for each other sign.
  const dashed = homes.filter(isDeep).map((one) =>
    namesIn(one)
      .join("-")
      .replace(/[^a-z\d]/gi, "-"),
  );
  const inName = new RegExp(`(?<![a-z\\d])(?:[a-z]-)?-?${anyOf(dashed)}(?![a-z\\d])-?`, "gi");
  const anyRoot = new RegExp(`${anyOf([...roots, ...homes].filter(isDeep).map(spelling))}${END}`, "iu");
  const shortened = (text: string): string =>
    text
      .replace(inProject, (path, slash?: string) => (slash ? "" : lastPartOf(path)))
      .replace(inHome, (_, rest: string) => namesIn(rest).at(-1) ?? "~")
      .replace(ANY_PATH, lastPartOf);
  // Only the web's addresses have paths that are not on a disk.
  const inAddress = (scheme: string, host: string, path: string, query: string): string => {
    const starts = /^(?:http|ws)s?$/i.test(scheme) ? [path.search(DISK_IN_ADDRESS), path.search(anyRoot)] : [0];
    const start = Math.min(path.length, ...starts.filter((at) => at >= 0));
    const rest = shortened(
      path
        .slice(start)
        .replace(/^(?:\/@fs)?\/*(?=\/)/, "")
        .replace(/^\/(?=[a-z](?::|%3A))/i, ""),
    );
    const parts = query.split(/([?#&=])/).map(shortened);
    return `${scheme}://${host}${path.slice(0, start)}${rest === "" || rest.startsWith("/") ? "" : "/"}${rest}${parts.join("")}`;
  };
  return (text) => {
    const whole = withSpacesMarked(text);
    let plain = "";
    let done = 0;
    for (const { 0: address, 1: scheme = "", 2: host = "", 3: path = "", 4: query = "", index } of whole.matchAll(
      ADDRESS,
    )) {
      plain += shortened(whole.slice(done, index)) + inAddress(scheme, host, path, query);
      done = index + address.length;
    }
    return unmarked(plain + shortened(whole.slice(done))).replace(inName, "");
  };
}

/** Removes the paths from every string and every key. */
export function withoutPaths(page: SubjectPage, home: string): SubjectPage {
  const { sessions, squads, plans } = page.postmortem;
  const projects = new Set([...sessions, ...squads, ...plans].flatMap(({ project }) => project ?? []));
  const remove = pathRemover([...projects], home);
  // A command can look like a path: /team/review, or /build in a project of that name.
  const commands = page.workflows.flatMap(({ workflow: { doors, steps } }) => [...doors, ...steps]);
  const known = new Map(commands.map(({ command }) => [command, command]));
  const plain = (text: string): string => getOrCreate(known, text, () => remove(text));
  const isInProject = (path: string): boolean =>
    [...projects].some(
      (project) => project !== home && path.startsWith(project) && ABSOLUTE.test(path.slice(project.length)),
    );
  const walk = (value: unknown, field = ""): unknown => {
    if (typeof value === "string") {
      const isWhole = PATH_FIELDS.has(field) && ABSOLUTE.test(value) && value !== home && !isInProject(value);
      return plain(isWhole ? lastPartOf(value) : value);
    }
    if (Array.isArray(value)) return value.map((item) => walk(item));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [plain(key), walk(item, key)]));
  };
  return walk(page) as SubjectPage;
}
