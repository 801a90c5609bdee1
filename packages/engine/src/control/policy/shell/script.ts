// Walks a shell command's syntax, and lists all that it could do, whichever way its conditions turn out.
import { homedir } from "node:os";
import { resolve } from "node:path";
import type * as Syntax from "unbash";
import { forEachChild, parse } from "unbash";
import { isOnDisk } from "../../../base/files/paths.ts";
import type { CallOutcome, Invocation } from "../invocation.ts";
import { argumentsOf } from "./arguments.ts";
import { invocationOf } from "./programs.ts";
import type { Call } from "./words.ts";
import { computed, type Folder, folderOf, literal, pathOf, programOf, type Word, wordsOf } from "./words.ts";
import { innersOf } from "./wrappers.ts";

const MAX_LENGTH = 256 * 1024;
/** The parser may scan to the end of the text from each opener, so they are counted to bound its work beforehand. */
const OPENERS = /\$[({[]|[<>][(<]|`/g;
const ONE_PASS = 32;
const MAX_EFFORT = 30_000_000;
const MAX_DEPTH = 100;
/** A step is one visit to a node or a word. */
const MAX_STEPS = 5000;
const MAX_FOLDERS = 4;

const TOO_MUCH: CallOutcome = { kind: "refuse", why: "is too long or too deeply nested to judge: split it up" };
const UNPARSED: CallOutcome = { kind: "gate", why: "cannot be parsed as a shell command" };

const DEVICES = /^\/dev\/(?:null|zero|tty|std(?:in|out|err)|fd\/\d+)$/;
/** These builtins run their command in the same shell, so a `cd` in it lasts. */
const IN_PLACE = /^(?:eval|builtin|command)$/;

/** The folders that the shell may be in. An empty list means that this point is never reached. */
type Folders = readonly Folder[];

/** Where the shell may be after a command, by how that ended. */
interface Exits {
  readonly passed: Folders;
  readonly failed: Folders;
}

function union(...lists: Folders[]): Folders {
  const folders = [...new Set(lists.flat())];
  return folders.length > MAX_FOLDERS ? [undefined] : folders;
}
const staying = (folders: Folders): Exits => ({ passed: folders, failed: folders });
const either = ({ passed, failed }: Exits): Folders => union(passed, failed);
const mergeExits = (all: readonly Exits[]): Exits => ({
  passed: union(...all.map(({ passed }) => passed)),
  failed: union(...all.map(({ failed }) => failed)),
});

export function invocationsIn(command: string, folder: string): Invocation[] {
  const walk = new ScriptWalker();
  try {
    walk.script(literal(command), folder);
    return walk.invocations;
  } catch (error) {
    // A RangeError is from the limits here, or from the parser's stack.
    return [{ names: [], outcomes: [error instanceof RangeError ? TOO_MUCH : UNPARSED] }];
  }
}

class ScriptWalker {
  readonly invocations: Invocation[] = [];
  /** Folders that the command itself makes, so that a `cd` to one will not fail. */
  readonly #createdFolders = new Set<string>();
  #depth = 0;
  #steps = 0;
  #effort = 0;

  script({ text, kind }: Word, folder: Folder): Exits {
    this.#effort += text.length * (ONE_PASS + (text.match(OPENERS)?.length ?? 0));
    if (text.length > MAX_LENGTH || this.#effort > MAX_EFFORT) throw new RangeError("Too long");
    if (kind !== "literal") this.#note({ kind: "gate", why: "runs commands that cannot be read beforehand" });
    // The readable part of a computed script may still hold a refusal, or a gate worth naming.
    return this.#visit(parse(text), [folder]);
  }

  #note(outcome: CallOutcome): void {
    this.invocations.push({ names: [], outcomes: [outcome] });
  }

  #within(steps: number, work: () => Exits): Exits {
    this.#steps += steps;
    if (++this.#depth > MAX_DEPTH || this.#steps > MAX_STEPS) throw new RangeError("Too complex");
    const exits = work();
    this.#depth--;
    return exits;
  }

  #visit(node: Syntax.SyntaxNode, folders: Folders): Exits {
    return this.#within(1, () => this.#exitsOf(node, folders));
  }

  #exitsOf(node: Syntax.SyntaxNode, folders: Folders): Exits {
    switch (node.type) {
      case "Script":
        if (node.errors?.length) this.#note(UNPARSED);
        return this.#sequence(node.commands, folders);
      case "CompoundList":
        return this.#sequence(node.commands, folders);
      case "BraceGroup":
        return this.#visit(node.body, folders);
      case "Statement": {
        const exits = this.#visit(node.command, folders);
        return node.background ? staying(folders) : exits;
      }
      case "AndOr":
        return this.#chain(node, folders);
      case "Pipeline": {
        const exits = node.commands.map((command) => this.#visit(command, folders));
        return staying(exits.length === 1 ? either(mergeExits(exits)) : folders);
      }
      case "If":
        return this.#branches(node, folders);
      case "For":
      case "ArithmeticFor":
      case "Select":
      case "While": {
        const after = this.#children(node, folders);
        // A loop whose body changes folder starts somewhere else each time.
        const moves = after.some((folder) => !folders.includes(folder));
        return staying(moves ? union(after, this.#children(node, [undefined])) : folders);
      }
      case "Function": {
        // A function may be called from any folder, and if it changes folder it may leave the shell anywhere.
        const moves = this.#children(node, folders).some((folder) => !folders.includes(folder));
        this.#children(node, [undefined]);
        return staying(moves ? union(folders, [undefined]) : folders);
      }
      case "Case":
      case "CaseItem":
      case "Redirected":
        return staying(this.#children(node, folders));
      case "Command":
        this.#children(node, folders);
        return this.#command(node, folders);
      case "Redirect":
        this.#redirect(node, folders);
        break;
    }
    // What remains are subshells, substitutions and the words that may hold them.
    this.#children(node, folders);
    return staying(folders);
  }

  /** Each child may run or not. A redirection is opened before the command that it follows. */
  #children(node: Syntax.SyntaxNode, folders: Folders): Folders {
    let reached = folders;
    forEachChild(node, (child) => {
      reached = union(reached, either(this.#visit(child, child.type === "Redirect" ? folders : reached)));
    });
    return reached;
  }

  #sequence(statements: readonly Syntax.Statement[], folders: Folders): Exits {
    return statements.reduce((exits, statement) => this.#visit(statement, either(exits)), staying(folders));
  }

  #chain({ commands, operators }: Syntax.AndOr, folders: Folders): Exits {
    let exits: Exits = { passed: folders, failed: [] };
    for (const [at, command] of commands.entries()) {
      const { passed, failed } = exits;
      exits =
        operators[at - 1] === "||"
          ? mergeExits([{ passed, failed: [] }, this.#visit(command, failed)])
          : mergeExits([{ passed: [], failed }, this.#visit(command, passed)]);
    }
    return exits;
  }

  #branches(node: Syntax.If, folders: Folders): Exits {
    const taken: Exits[] = [];
    let rest = folders;
    for (const branch of [node, ...node.elif]) {
      const { passed, failed } = this.#visit(branch.clause, rest);
      taken.push(this.#visit(branch.then, passed));
      rest = failed;
    }
    return mergeExits([...taken, node.else ? this.#visit(node.else, rest) : staying(rest)]);
  }

  #redirect({ operator, target }: Syntax.Redirect, folders: Folders): void {
    if (!target || !operator.includes(">") || (operator === ">&" && /^\d*-?$/.test(target.value))) return;
    for (const folder of folders.length > 0 ? folders : [undefined]) {
      for (const word of wordsOf(target, folder)) {
        const path = DEVICES.test(word.text) ? undefined : pathOf(word, folder);
        if (path !== undefined) this.#note({ kind: "write", path });
      }
    }
  }

  #command({ name, args, redirects }: Syntax.Command, folders: Folders): Exits {
    if (!name) return staying(folders);
    const wordsIn = (folder: Folder): Word[] => [name, ...args].flatMap((word) => wordsOf(word, folder));
    const run = (folder: Folder): Exits => this.#call(wordsIn(folder), folder, inputOf(redirects, folder));
    if (folders.length > 0) return mergeExits(folders.map(run));
    // A command that seems unreachable is still judged.
    run(undefined);
    return staying([]);
  }

  #call(words: readonly Word[], folder: Folder, input: Word | undefined): Exits {
    return this.#within(words.length, () => {
      const [name, ...args] = words;
      if (!name) return staying([folder]);
      if (name.kind !== "literal") {
        const names = [words.map(({ text }) => text).join(" ")];
        this.invocations.push({ names, outcomes: [{ kind: "gate", why: "runs a program whose name is computed" }] });
        return staying([folder]);
      }
      const call = { program: programOf(name), args, folder, input };
      this.invocations.push(invocationOf(call, name.text));
      const inner = innersOf(call).map((it) =>
        "script" in it ? this.script(it.script, it.folder) : this.#call(it.words, it.folder, input),
      );
      return inner.length > 0 && IN_PLACE.test(call.program) ? mergeExits(inner) : this.#move(call);
    });
  }

  #move({ program, args, folder }: Call): Exits {
    const targets = (): Folder[] =>
      argumentsOf(args)
        .operands.map((word) => (/^[-+]\d*$/.test(word.text) ? undefined : folderOf(word, folder)))
        .map((path) => path && resolve(path));
    switch (program) {
      case "cd":
      case "pushd": {
        const [target] = args.length === 0 && program === "cd" ? [homedir()] : targets();
        const isThere = target !== undefined && (this.#createdFolders.has(target) || isOnDisk(target));
        return { passed: [target], failed: isThere ? [] : [folder] };
      }
      case "popd":
        return staying([undefined]);
      case "exit":
        return staying([]);
      case "mkdir":
        for (const target of targets()) if (target) this.#createdFolders.add(target);
    }
    return staying([folder]);
  }
}

function inputOf(redirects: readonly Syntax.Redirection[], folder: Folder): Word | undefined {
  const last = redirects.findLast(({ operator }) => operator.startsWith("<"));
  if (last?.type === "HereString") return last.target && wordsOf(last.target, folder)[0];
  if (last?.type !== "HereDoc") return undefined;
  const isPlain = last.delimiter?.quoted || !/[$`\\]/.test(last.body.text);
  return (isPlain ? literal : computed)(last.body.text);
}
