// Whether two globs can match one path. Each becomes an automaton, and the two are walked in step.
import { beneath, entersGit } from "./globs.ts";

export interface Overlap {
  /** One glob from each of the two lists. */
  readonly globs: readonly [string, string];
  /** A path that both match. */
  readonly path: string;
}

/** A state reads one character, or forks without reading. */
type State = { readonly reads: string; readonly next: State } | { readonly forks: State[] };

const END: State = { forks: [] };
/** What a wildcard reads. These are longer than one character, so neither can be taken for a letter. */
const IN_NAME = "in name";
const IN_PATH = "in path";
/** What `**` means depends on its neighbours, as in picomatch. */
const TOKENS = {
  escaped: /\\./,
  choices: /\{[^{}]*(?<!\\),[^{}]*\}/,
  folders: /(?<=^|\/)\*\*\//,
  beneath: /(?<!(?<!\\)\*)\/\*\*$/,
  anyPath: /(?<=^|[/{,])\*\*(?=$|[/{,}])/,
  anyName: /\*+/,
  letter: /./,
};
const TOKEN = new RegExp(
  Object.entries(TOKENS)
    .map(([kind, { source }]) => `(?<${kind}>${source})`)
    .join("|"),
  "gs",
);

function anyNumberOf(reads: string, next: State): State {
  const loop = { forks: [next] };
  loop.forks.push({ reads, next: loop });
  return loop;
}

function stateFor(next: State, { 0: token, groups: is = {} }: RegExpExecArray): State {
  if (is.folders) return { forks: [next, anyNumberOf(IN_PATH, { reads: "/", next })] };
  if (is.beneath) return { forks: [next, { reads: "/", next: anyNumberOf(IN_PATH, next) }] };
  if (is.anyPath || is.anyName) return anyNumberOf(is.anyPath ? IN_PATH : IN_NAME, next);
  if (!is.choices) return { reads: token === "?" ? IN_NAME : token.slice(-1), next };
  // A choice is read between its braces, since they are the neighbours of what it starts and ends with.
  const choices = token.slice(1, -1).split(/(?<!\\),/);
  return { forks: choices.map((choice) => tokensOf(`{${choice}}`).slice(1, -1).reduceRight(stateFor, next)) };
}

const tokensOf = (glob: string): RegExpExecArray[] => [...glob.matchAll(TOKEN)];

const ownedBy = (glob: string): State => ({
  forks: [...new Set([glob, ...beneath(glob)])].map((one) => tokensOf(one).reduceRight(stateFor, END)),
});

function reachableFrom(state: State): Set<State> {
  const reached = new Set([state]);
  for (const one of reached) if ("forks" in one) for (const fork of one.forks) reached.add(fork);
  return reached;
}

const takes = (reads: string, letter: string): boolean =>
  reads === letter || reads === IN_PATH || (reads === IN_NAME && letter !== "/");

/** The letters that two states both read. Where both are wildcards, `x` stands for any letter. */
const lettersFor = (one: string, other: string): string[] =>
  [...new Set(["x", "/", one, other])].filter(
    (letter) => letter !== IN_NAME && letter !== IN_PATH && takes(one, letter) && takes(other, letter),
  );

const lastNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const isOwnable = (name: string): boolean => !/^\.{0,2}$/.test(name) && !entersGit(name);

/** All that the search needs to remember of a name: whether it may yet turn out to be `..` or `.git`. */
const dotPrefixOf = (name: string): string => /^(\.?\.?|\.gi?|\.git(?=[. ]*$))(?:(?<=t).*)?$/i.exec(name)?.[1] ?? "x";

/** A path that both automata accept. The search is breadth first, so the path is a shortest one. */
function pathThrough(first: State, second: State): string | undefined {
  const queue = [{ first, second, path: "" }];
  const ids = new Map<State, number>();
  const idOf = (state: State): number => ids.get(state) ?? ids.set(state, ids.size).size - 1;
  const seen = new Set<string>();
  for (const at of queue) {
    const ones = reachableFrom(at.first);
    const others = reachableFrom(at.second);
    const canEnd = isOwnable(lastNameOf(at.path));
    if (canEnd && ones.has(END) && others.has(END)) return at.path;
    for (const one of ones)
      for (const other of others) {
        if ("forks" in one || "forks" in other) continue;
        for (const letter of lettersFor(one.reads, other.reads)) {
          const path = at.path + letter;
          const key = `${idOf(one.next)} ${idOf(other.next)} ${dotPrefixOf(lastNameOf(path))}`;
          if (seen.has(key) || (letter === "/" && !canEnd)) continue;
          seen.add(key);
          queue.push({ first: one.next, second: other.next, path });
        }
      }
  }
  return undefined;
}

/** People write a folder as `./src/` too, and `**` twice is `**`. */
const normalised = (glob: string): string => glob.replace(/^(?:\.\/)+|(?<=\/\*\*)(?:\/\*\*)+(?=\/|$)|(?<!\/)\/+$/g, "");

export function overlapOf(some: readonly string[], others: readonly string[]): Overlap | undefined {
  const automata = others.map((glob) => [glob, ownedBy(normalised(glob))] as const);
  for (const one of some) {
    const first = ownedBy(normalised(one));
    for (const [other, second] of automata) {
      const path = pathThrough(first, second);
      if (path !== undefined) return { globs: [one, other], path };
    }
  }
  return undefined;
}
