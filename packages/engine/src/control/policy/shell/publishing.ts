// Commands that put something where others see it.
import { afterVerbs, argumentsOf } from "./arguments.ts";
import type { Call } from "./words.ts";

const OF_NPM = ["publish|unpublish|deprecate", "dist-tag add|rm", "run|run-script publish|release|deploy"];
const OF_NPM_LIKE = [...OF_NPM, "release|deploy", "npm publish"];
const OF_DOCKER = ["push", "image|manifest|compose push"];

const VERBS = new Map<string, readonly string[]>(
  Object.entries({
    bun: OF_NPM_LIKE,
    cargo: ["publish|yank|release"],
    changeset: ["publish"],
    dart: ["pub publish"],
    deno: ["publish"],
    docker: OF_DOCKER,
    dotnet: ["nuget push|delete"],
    flit: ["publish"],
    flutter: ["pub publish"],
    gem: ["push|yank"],
    goreleaser: ["release"],
    hatch: ["publish"],
    helm: ["push"],
    hg: ["push"],
    jj: ["git push"],
    jsr: ["publish"],
    lerna: ["publish|version"],
    maturin: ["publish|upload"],
    mix: ["hex.publish"],
    npm: [...OF_NPM, "pub"],
    nuget: ["push|delete"],
    ovsx: ["publish"],
    pdm: ["publish"],
    pnpm: OF_NPM_LIKE,
    pod: ["trunk push"],
    podman: OF_DOCKER,
    poetry: ["publish"],
    twine: ["upload"],
    uv: ["publish"],
    vsce: ["publish|unpublish"],
    yarn: OF_NPM_LIKE,
  }),
);

/** Programs that publish if any one of their arguments says so. */
const ARGUMENTS: readonly (readonly [program: RegExp, argument: RegExp])[] = [
  [/^mvnw?$/, /^(?:deploy(?::.*)?|release:perform)$/],
  [/^gradlew?$/, /(?:^|:)publish(?!\w*ToMavenLocal)\w*$/],
  [/^(?:docker|podman)$/, /^--push$/],
];

const READING_VERBS = /^(?:view|list|ls|status|diff|checks|watch|download|clone|get)$/;

export function publishes(call: Call): boolean {
  const { program, args } = call;
  if (/^(?:semantic-release|release-it|np)$/.test(program)) return true;
  if (program === "gh" || program === "glab") return changesRemote(call);
  return (
    (VERBS.get(program) ?? []).some((verbs) => afterVerbs(args, verbs) !== undefined) ||
    ARGUMENTS.some(([name, argument]) => name.test(program) && args.some(({ text }) => argument.test(text)))
  );
}

/** `npm version patch` commits and tags, though it does not look like it. */
export function commitsVersion({ program, args }: Call): boolean {
  const rest = /^(?:npm|pnpm|yarn)$/.test(program) ? afterVerbs(args, "version") : undefined;
  const { has, operands } = argumentsOf(rest ?? []);
  return operands.length > 0 && !has("--no-git-tag-version");
}

function changesRemote({ args }: Call): boolean {
  const { operands, has, valuesOf } = argumentsOf(args, "-R --repo -X --method -f -F -H -q -t");
  const [noun, verb] = operands.map(({ text }) => text);
  if (noun === undefined || has("--help") || /^(?:search|status|help|version)$/.test(noun)) return false;
  if (noun !== "api") return !READING_VERBS.test(verb ?? "");
  const method = valuesOf("-X --method").at(-1)?.text.toUpperCase();
  return method === undefined ? has("-f -F --field --raw-field --input") : method !== "GET";
}
