// Programs that run other programs, which are judged as if they had been typed.
import { afterVerbs, argumentsOf } from "./arguments.ts";
import { findOf } from "./find.ts";
import type { Call } from "./words.ts";
import { computed, type Folder, folderOf, joinWords, literal, programOf, type Word } from "./words.ts";

type Inner = { readonly folder: Folder } & ({ readonly words: readonly Word[] } | { readonly script: Word });

interface Wrapper {
  /** The wrapper's options that take a value, apart from those below. */
  readonly valued?: string;
  /** Options whose value is the folder to run in. */
  readonly chdir?: string;
  /** Options whose value is a script. */
  readonly script?: string;
  /** Options with which the wrapper runs nothing. */
  readonly idle?: string;
  /** How many of the wrapper's own operands come before the command. */
  readonly skips?: number;
}

const PACKAGE_RUNNER: Wrapper = {
  valued: "-p --package -w --workspace --from --with --python --project --group --extra --filter -F",
  chdir: "--directory",
  script: "-c --call",
};

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    bunx: PACKAGE_RUNNER,
    busybox: {},
    caffeinate: { valued: "-t -w" },
    command: { idle: "-v -V" },
    corepack: {},
    "cross-env": {},
    doas: { valued: "-u -C" },
    env: { valued: "-u --unset -P -a --argv0", chdir: "-C --chdir", script: "-S --split-string" },
    exec: { valued: "-a" },
    flock: { valued: "-w --timeout -E", script: "-c --command", skips: 1 },
    ionice: { valued: "-c -n --class --classdata" },
    nice: { valued: "-n --adjustment" },
    noglob: {},
    nohup: {},
    npx: PACKAGE_RUNNER,
    pnpx: PACKAGE_RUNNER,
    script: { script: "-c --command", skips: 1 },
    setsid: {},
    stdbuf: { valued: "-i -o -e" },
    strace: { valued: "-e -o -p -s" },
    su: { valued: "-s --shell", script: "-c --command", skips: 1 },
    sudo: { valued: "-u --user -g --group -h --host -p --prompt -C -R -r -T -t -U", chdir: "-D --chdir" },
    taskset: { skips: 1 },
    time: { valued: "-f --format -o --output" },
    timeout: { valued: "-s --signal -k --kill-after", skips: 1 },
    unbuffer: {},
    uvx: PACKAGE_RUNNER,
    "xvfb-run": { valued: "-n -s -e -f" },
  }),
);

/** The sub-commands with which a package manager runs a program. */
const RUNNERS = new Map(
  Object.entries({
    bun: "x",
    bundle: "exec",
    npm: "exec|x",
    pipenv: "run",
    pipx: "run",
    pnpm: "exec|dlx",
    poetry: "run",
    uv: "run",
    yarn: "exec|dlx",
  }),
);

const SHELLS = /^(?:ba|da|a|k|mk|z)?sh$/;
const FOREIGN_SHELLS = /^(?:cmd|powershell|pwsh|fish|t?csh|nu|parallel)$/;
const XARGS_VALUED = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars";
const UNKNOWN = computed("…");

export function innersOf(call: Call): Inner[] {
  const { program, args, folder } = call;
  const wrapper = WRAPPERS.get(program);
  if (wrapper) return unwrap(wrapper, args, folder);
  const runner = RUNNERS.get(program);
  if (runner) return ofPackageManager(call, runner);
  if (SHELLS.test(program)) return ofShell(call);
  if (FOREIGN_SHELLS.test(program)) return [{ script: UNKNOWN, folder }];
  if (/^python[\d.]*$/.test(program)) return args[0]?.text === "-m" ? [{ words: args.slice(1), folder }] : [];
  switch (program) {
    case "eval":
      return [{ script: joinWords(args, " "), folder }];
    case "watch":
      return [{ script: joinWords(argumentsOf(args, "-n --interval", "first operand").operands, " "), folder }];
    case "trap":
      // A trap runs later, in whatever folder the shell is in by then.
      return argumentsOf(args)
        .operands.slice(0, 1)
        .map((script) => ({ script, folder: undefined }));
    case "alias":
      return args.map(({ text, kind }) => ({ script: { text: `${text.replace(/^[^=]*=/, "")} "$@"`, kind }, folder }));
    case ".":
    case "source":
      return ofScriptFile(args[0], call);
    case "node": {
      const { operands } = argumentsOf(args, "-e --eval -p --print -r --require --import", "first operand");
      const isTool = operands[0] !== undefined && /^(?:escouade|npm|pnpm|yarn)$/.test(programOf(operands[0]));
      return isTool ? [{ words: operands, folder }] : [];
    }
    case "xargs":
      return ofXargs(call);
    case "find":
      return findOf(call).commands;
    default:
      return [];
  }
}

function unwrap(wrapper: Wrapper, args: readonly Word[], from: Folder): Inner[] {
  const { valued = "", chdir = "", script = "", idle = "", skips = 0 } = wrapper;
  const read = (words: readonly Word[]) => argumentsOf(words, `${valued} ${chdir} ${script}`, "first operand");
  const own = read(args);
  if (own.has(idle)) return [];
  const folder = own.valuesOf(chdir).reduce((at: Folder, word) => folderOf(word, at), from);
  // More options may follow the wrapper's own operands, and `env -` is `env -i`.
  const later = read(own.operands.slice(own.operands[0]?.text === "-" && skips === 0 ? 1 : skips));
  const scripts = [...own.valuesOf(script), ...later.valuesOf(script)];
  if (scripts.length > 0) return [{ script: joinWords([...scripts, ...later.operands], " "), folder }];
  const start = later.operands.findIndex(({ text }) => !/^\w+=/.test(text));
  return start < 0 ? [] : [{ words: later.operands.slice(start), folder }];
}

function ofPackageManager({ program, args, folder }: Call, verbs: string): Inner[] {
  if (program === "yarn" && args[0]?.text === "workspace")
    return [{ words: [literal(program), ...args.slice(2)], folder: undefined }];
  const rest = afterVerbs(args, verbs);
  // Options such as `--filter` move the command to a package's folder.
  if (rest) return unwrap(PACKAGE_RUNNER, rest, rest.length === args.length - 1 ? folder : undefined);
  // These package managers also run an installed program by its bare name.
  const isInstalled =
    /^(?:pnpm|yarn|bun)$/.test(program) &&
    args[0]?.kind === "literal" &&
    /^(?:escouade|lerna|changeset|rimraf|vsce)$/.test(args[0].text);
  return isInstalled ? [{ words: args, folder }] : [];
}

function ofShell(call: Call): Inner[] {
  // `+e` unsets what `-e` sets.
  const args = call.args.map((word) => (/^\+\w+$/.test(word.text) ? literal(`-${word.text.slice(1)}`) : word));
  const { has, operands } = argumentsOf(args, "-o -O --rcfile --init-file", "first operand");
  const [first] = operands;
  if (has("--version --help -n")) return [];
  if (has("-c")) return first ? [{ script: first, folder: call.folder }] : [];
  return ofScriptFile(has("-s") ? undefined : first, call);
}

/** A script in a file is treated as any other program, and is not read. A piped or computed script is unknown. */
function ofScriptFile(file: Word | undefined, { input, folder }: Call): Inner[] {
  if (file === undefined || /^(?:-|\/dev\/.*)$/.test(file.text)) return [{ script: input ?? UNKNOWN, folder }];
  return file.kind === "computed" ? [{ script: UNKNOWN, folder }] : [];
}

function ofXargs({ args, folder }: Call): Inner[] {
  const { has, valuesOf, operands } = argumentsOf(args, XARGS_VALUED, "first operand");
  if (operands.length === 0) return [];
  const slot = valuesOf("-I -J --replace")[0]?.text ?? (has("-i --replace") ? "{}" : undefined);
  if (slot === undefined) return [{ words: [...operands, UNKNOWN], folder }];
  return [{ words: operands.map((word) => (word.text.includes(slot) ? computed(word.text) : word)), folder }];
}
