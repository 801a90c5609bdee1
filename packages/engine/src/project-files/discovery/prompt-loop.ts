// A prompt that is played again and again: by a script, or by whoever runs a file named PROMPT.
import { basename, dirname, join, posix, resolve } from "node:path";
import { isWithin, realPath, statOf } from "../../base/files/paths.ts";
import { fingerprint } from "../../base/text/excerpt.ts";
import { numbered } from "../reading/text.ts";
import { type FoundWorkflow, stepOf } from "./cycle.ts";
import type { CycleDoor } from "./cycle-door.ts";
import type { Definition } from "./definitions.ts";
import { evidenceOf, type Passage, sourceOf } from "./evidence.ts";
import { exitIn, ownMaximum, settingIn } from "./limits.ts";
import { stateFilesOf } from "./state-files.ts";
import type { Text } from "./text.ts";
import type { TextLoader } from "./text-loader.ts";

const LOOP = /(?:^|[;&|] *|^\s+)(?:while|until|for)\b/;
/** Matches a Markdown file that is fed to a program. */
const FED =
  /(?:<|\bcat|--prompt-file|--file) *["']?(?:\$\{?\w+\}?\/)?([\w./-]{1,200}\.md)\b|\bPROMPT\w*=["']?(?:\$\{?\w+\}?\/)?([\w./-]{1,200}\.md)\b/;
/** Matches a program that takes a prompt. */
const TAKES_PROMPT = / -p\b| --print\b| --prompt| exec\b| run\b|PROMPT/;
const COUNT =
  /\bseq +(?:1 +)?(\d{1,4})\b|\{1\.\.(\d{1,4})\}|(?:-le|<=) *(\d{1,4})\b|^ *MAX\w*=["']?(?:\$\{\w+:-)?(\d{1,4})\b/;

interface LoopScript {
  readonly prompt: Definition;
  readonly loop: Passage;
  readonly max: (Passage & { readonly value: number }) | undefined;
}

/** The prompt that a script plays in a loop, if it does. */
export function loopScriptIn(script: Definition, loader: TextLoader): LoopScript | undefined {
  const text = loader.open(script.path, script.shownPath);
  const shortened = text?.whole.split("\n").map((line) => line.slice(0, 400));
  const lines = numbered(shortened ?? []).filter((one) => !/^\s*#/.test(one.text));
  const loop = lines.find((one) => LOOP.test(one.text));
  const written = lines.map((one) => FED.exec(one.text)?.slice(1).find(Boolean)).find(Boolean);
  const root = script.reach[0]?.folder;
  if (!text || !loop || !written || !root || !lines.some((one) => TAKES_PROMPT.test(one.text))) return undefined;
  const path = [resolve(root, script.repo, written), resolve(dirname(script.path), written)].find(
    (file) => statOf(file)?.isFile() && isWithin(realPath(file), realPath(root)),
  );
  if (!path) return undefined;
  const counted = lines.flatMap((sentence) => {
    const value = settingIn(sentence.text) ?? Number(COUNT.exec(sentence.text)?.slice(1).find(Boolean));
    return value > 0 ? [{ value, text, sentence }] : [];
  });
  const shownPath = posix.normalize(path.slice(join(root, "/").length).replaceAll("\\", "/"));
  return {
    prompt: { ...script, kind: "prompt", name: basename(path), path, shownPath },
    loop: { text, sentence: loop },
    max: counted[0],
  };
}

export function loopOf(member: CycleDoor, text: Text, script: LoopScript | undefined): FoundWorkflow {
  const { name, definition } = member;
  const { repo, shownPath } = definition;
  const files = stateFilesOf(new Map([[name, member.files]]), (path) => shownPath.endsWith(path));
  const stateFiles = files.map(({ file }) => file);
  const max = script?.max ?? ownMaximum([text], () => false);
  const exit = exitIn(text);
  const shown: Passage = script?.loop ?? { text, sentence: { text: name, line: 1 } };
  const mentions = (path: string): number => member.files.filter(({ value }) => path.endsWith(value)).length;
  return {
    workflow: {
      id: `${repo}||${shownPath.slice(repo === "" ? 0 : repo.length + 1)}`,
      name: shownPath,
      kind: "prompt",
      harness: null,
      repo,
      doors: [],
      steps: [{ ...stepOf(member, 0, stateFiles), command: shownPath }],
      transitions: [
        { from: name, to: name, back: true, condition: null, max: max?.value ?? null, source: sourceOf(shown) },
      ],
      stateFiles,
      exit: exit?.value ?? null,
      promptLoop: {
        via: script ? "loop" : "file",
        prompt: shownPath,
        list: stateFiles.toSorted((a, b) => mentions(b.path) - mentions(a.path))[0]?.path ?? null,
        fingerprint: fingerprint(text.written),
        maxTurns: max?.value ?? null,
      },
    },
    evidence: [
      evidenceOf(
        name,
        "way",
        name,
        shown,
        script ? "a script plays the prompt in a loop" : "a file of this name is a loop's prompt",
      ),
      ...(max ? [evidenceOf(name, "max", name, max, "the most turns of the loop")] : []),
      ...(exit ? [evidenceOf(name, "exit", null, exit, "it says when the work is over")] : []),
      ...files.map(({ file, first }) => evidenceOf(name, "file", file.path, first, "a file that the prompt writes")),
    ],
  };
}
