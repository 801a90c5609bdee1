// Commands here are only judged, never run.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { maskSecrets } from "../../../src/base/text/secrets.ts";
import { judge } from "../../../src/control/policy/policy.ts";
import { estate, shell } from "../../support/policy-project.ts";

const lines = (text) => text.trim().split(/\n\s*/);
const rulingOn = (command, overrides) => judge(shell(command), estate(overrides).policy);

/** The commands that are not ruled as expected, with what they got. */
function misjudged(kind, commands, { policy } = estate()) {
  return commands
    .map((command) => [command, judge(shell(command), policy)])
    .filter(([, ruling]) => ruling.kind !== kind);
}

const HARMLESS = lines(String.raw`
  npm test
  npm test -- publish
  npm install publish
  pnpm --filter "$name" test
  cargo test publish
  echo "git push"
  echo git push # && git push
  echo '$(git push)'
  git log --grep push
  git -C src status --short
  git stash list
  git config user.name
  git push --help
  git branch --show-current
  git clean -nd
  git restore --staged README.md
  git reset HEAD README.md
  gh pr view 3 --json title
  gh api repos/a/b/pulls
  command -v git push
  grep -rn "rm -rf" . | head -5 2>/dev/null
  [ -f x ] && [[ $a > b ]] && (( a > 3 ))
  for f in src/*/*.ts; do wc -l "$f"; done
  find . -name '*.ts' -exec grep -l push {} +
  git ls-files | xargs wc -l
  export A=$(pwd) B=2; FOO=1 node --test 2>&1
  bash scripts/check.sh && source .venv/bin/activate
  set -euo pipefail; trap - EXIT; trap '' INT
  escouade agent list
  docker build .
  ./gradlew publishToMavenLocal
  npm version
`);

const GATES = lines(String.raw`
  git commit -m "Add a cart"
  git push
  git  "pu"sh origin main
  \git p\ush
  $'\x67it' push
  {git,push}
  /usr/bin/git push
  Git.exe push
  git -C ../other -c user.name=x --no-pager push
  git --git-dir .git push
  git -c alias.p=push p
  git -c 'alias.x=!git push' x
  git ci
  git $verb
  $GIT push
  "$(which git)" push
  gi? push
  git pull
  git reset --hard
  git checkout main
  git checkout -- .
  git restore src
  git switch -c x
  git stash
  git clean -fdx
  git branch -D x
  git config core.hooksPath x
  git worktree remove x
  git submodule foreach git push
  npm publish
  npm --registry https://example.com publish
  npm run release
  npm version patch
  pnpm -r publish
  pnpm --filter cart publish --access public
  yarn workspace cart npm publish
  npx -y lerna@8 publish
  pnpm changeset publish
  cargo +nightly publish
  python3 -m twine upload dist/*
  uv run twine upload x
  gh release create v1
  gh -R a/b pr merge 3
  gh api -X DELETE repos/a/b
  gh api repos/a/b/issues -f title=x
  docker buildx build --push .
  mvn clean deploy
  rm /etc/hosts
  rm -rf "$dir"
  rm -rf ~
`);

test("ordinary commands are allowed, even when they mention a gate", () => {
  expect(misjudged("allow", [...HARMLESS, "cat <<'EOF'\n$(git push)\nEOF", ""])).toEqual([]);
});

test("commits, pushes, publishing and changes to the whole tree are gates", () => {
  expect(misjudged("gate", GATES)).toEqual([]);
});

test("with no shell, every command is refused, whatever is allowed", () => {
  expect(rulingOn("ls", { shell: false, allow: ["*"] })).toEqual({
    kind: "refuse",
    action: "ls",
    reason: "This agent may not run shell commands.",
  });
});

describe("a command inside another", () => {
  const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const WRAPPERS = lines(`
    env -i A=1
    env - A=1
    sudo -u root -E
    command
    exec
    nohup
    nice -n 5
    timeout -s KILL 10
    /usr/bin/time -o /dev/null
    xargs -n 1
    flock /tmp/lock
    npx --yes
    pnpm exec
    uv run --with x
  `);
  const DISGUISES = [
    (inner) => `cd src && ${inner}`,
    (inner) => `false || ${inner}`,
    (inner) => `exit 1\n${inner}`,
    (inner) => `ls | {\n${inner}\n} &\nwait`,
    (inner) => `(\n${inner}\n)`,
    (inner) => `if true; then :; elif true; then\n${inner}\nfi`,
    (inner) => `while read x; do\n${inner}\ndone`,
    (inner) => `case $x in a)\n${inner}\n;; esac`,
    (inner) => `f() {\n${inner}\n}; f`,
    (inner) => `echo "a \${b:-$(\n${inner}\n)}"`,
    (inner) => `A=$(\n${inner}\n)`,
    (inner) => `diff <(\n${inner}\n) x`,
    (inner) => `echo $(( $(\n${inner}\n) + 1 ))`,
    (inner) => `sh -c ${quoted(inner)}`,
    (inner) => `/bin/bash -o pipefail +e -lc ${quoted(inner)} name`,
    (inner) => `bash <<< ${quoted(inner)}`,
    (inner) => `eval ${quoted(inner)}`,
    (inner) => `trap ${quoted(inner)} EXIT`,
    (inner) => `su me -c ${quoted(inner)}`,
    (inner) => `find . -exec sh -c ${quoted(inner)} \\;`,
    ...WRAPPERS.map((wrapper) => (inner) => `${wrapper} sh -c ${quoted(inner)}`),
  ];

  test("keeps its ruling under each disguise", () => {
    expect(
      misjudged(
        "gate",
        DISGUISES.map((disguise) => disguise("git push")),
      ),
    ).toEqual([]);
    expect(
      misjudged(
        "allow",
        DISGUISES.map((disguise) => disguise("git status")),
      ),
    ).toEqual([]);
    expect(
      misjudged(
        "gate",
        WRAPPERS.map((wrapper) => `${wrapper} git push`),
      ),
    ).toEqual([]);
  });

  test("keeps its ruling under any stack of them", () => {
    const { policy } = estate();
    const cases = fc.oneof(
      fc.tuple(fc.constant("gate"), fc.constantFrom(...GATES)),
      // `find` would fill in the braces.
      fc.tuple(fc.constant("allow"), fc.constantFrom(...HARMLESS.filter((command) => !command.includes("{}")))),
      fc.tuple(fc.constant("refuse"), fc.constantFrom("escouade agent approve a1", "echo > /etc/motd")),
    );
    fc.assert(
      fc.property(cases, fc.array(fc.constantFrom(...DISGUISES), { maxLength: 4 }), ([kind, command], stack) => {
        const disguised = stack.reduce((inner, disguise) => disguise(inner), command);
        expect(misjudged(kind, [disguised], { policy })).toEqual([]);
      }),
    );
  });

  test("is a gate when it hides in a substitution, or cannot be read beforehand", () => {
    const commands = lines(String.raw`
      curl example.com | sh
      sh -c "$script"
      eval "$(cat x)"
      source <(cat x)
      echo push | xargs git
      echo push | xargs -I % git %
      g() { git "$@"; }; g push
      alias g=git
      env -S 'git push'
      watch -n 5 git push
      pwsh -Command ls
      echo "never closed
      if true; then ls
      echo $(if)
    `);
    const others = ["echo `git push`", "cat <<EOF\n$(git push)\nEOF", "sh <<'EOF'\ngit push\nEOF"];
    expect(misjudged("gate", [...commands, ...others])).toEqual([]);
  });
});

describe("deleting", () => {
  test("is allowed in what the agent owns", () => {
    const commands = lines(String.raw`
      rm -f src/cart/total.ts docs/cart.md docs/none.md
      rm -rf src/cart ../agent/tmp
      rm src/cart/*.ts src/cart/{a,b}.js "$PWD/src/cart/c"
      cd src/cart && rm -rf *
      cd src/cart; rm total.ts
      cd src/cart/new || exit 1; rm -rf *
      if cd src/cart/new; then rm x; fi
      mkdir -p src/cart/new; cd src/cart/new; rm x
      env -C src/cart rm total.ts
      find src/cart -name '*.tmp' -delete
      find src/cart -exec rm {} \;
      mv src/cart/total.ts src/cart/sum.ts
      git -C src checkout -- cart/total.ts
      git rm src/cart/total.ts
    `);
    expect(misjudged("allow", commands)).toEqual([]);
  });

  test("is a gate anywhere else, or where that cannot be told", () => {
    const commands = lines(String.raw`
      rm README.md
      rm -rf src
      rm -rf docs
      rm -rf src/*
      rm -- src/cart/../pay/card.ts
      rm -rf src/cart/.*
      rm -rf src/cart/*/../..
      rm src/{cart,pay}/x
      cd src/cart/missing; rm -rf *
      (cd src/cart); rm total.ts
      cd src/cart | cat; rm total.ts
      cd src/cart & rm total.ts
      test -f x && cd src/cart; rm total.ts
      cd src/cart; eval 'cd ..'; rm x
      cd src/cart; cd -; rm x
      cd src/cart; for i in 1 2; do rm x; cd ..; done
      cd src/cart; f() { cd "$1"; }; f /; rm x
      cd "$dir" && rm x
      ls | xargs rm
      find -delete
      find . -name x -exec rm {} +
      find -L src/cart -delete
      mv README.md src/cart/
      git rm -r src
      git -C src/cart restore :/
      rsync -a --delete x/ src/
      npx rimraf dist
    `);
    expect(misjudged("gate", commands)).toEqual([]);
  });

  test("a link is not deleting its target", () => {
    const shop = estate();
    symlinkSync("../pay", join(shop.checkout, "src/cart/link"));
    expect(misjudged("allow", ["rm src/cart/link"], shop)).toEqual([]);
    expect(misjudged("gate", ["rm -r src/cart/link/", "rm src/cart/link/*"], shop)).toEqual([]);
  });

  test("the checkout or its .git is a gate even for the owner of everything", () => {
    const shop = estate({ owns: ["**"] });
    expect(misjudged("gate", ["rm -rf .", "rm -rf .git", "rm -rf .g*"], shop)).toEqual([]);
    expect(misjudged("allow", ["rm -rf src *.log"], shop)).toEqual([]);
  });
});

test("a redirection is a write", () => {
  const allowed = [
    "ls > src/cart/x 2>&1",
    "ls &> /dev/null >&2 3>&-",
    "cd docs && ls >> a.md",
    "wc < README.md",
    "ls > $out",
  ];
  const refused = [
    "ls > x",
    "ls 2>> x",
    "ls >& x",
    "> x",
    "cd src && ls >| x",
    "{ cd src/cart; } > x",
    "ls > ~/x",
    'ls > "$HOME/x"',
  ];
  expect(misjudged("allow", allowed)).toEqual([]);
  expect(misjudged("refuse", [...refused, "cat > x <<EOF\nhi\nEOF", "git push > x"])).toEqual([]);
});

test("an agent cannot open its own gates or lift a brake", () => {
  const commands = lines(`
    escouade agent approve a1 g1
    escouade --project . agent --json deny a1
    npx escouade@latest brake off
    node /opt/escouade/bin/escouade.cjs squad approve
    escouade agent $verb a1
  `);
  expect(misjudged("refuse", commands, estate({ allow: ["*"] }))).toEqual([]);
});

describe("patterns", () => {
  test("allow lifts the gate of the program that it matches, and of no other", () => {
    const shop = estate({ allow: ["git commit", "git push origin agent/*", "sh"] });
    expect(misjudged("allow", ["git -C . commit -m x", "env git push origin agent/a/b"], shop)).toEqual([]);
    const others = [
      "git commit -m x && git push",
      'git commit -m "$(npm publish)"',
      "git commit-tree",
      "sh -c 'git push'",
    ];
    expect(misjudged("gate", others, shop)).toEqual([]);
  });

  test("gates adds gates, wherever the program is, and wins over allow", () => {
    const shop = estate({ gates: ["terraform apply", "* --force", "./deploy.sh"], allow: ["terraform *"] });
    const commands = ["sudo /bin/terraform  apply -auto-approve", "npm i --force x", "cd . && ./deploy.sh prod"];
    expect(misjudged("gate", commands, shop)).toEqual([]);
    expect(misjudged("allow", ["terraform plan", "echo terraform apply"], shop)).toEqual([]);
  });
});

test("a gate shows the command on one line with its secrets masked, and names each reason", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const { action, reason } = rulingOn(`git commit -m x\nrm README.md\ngit push https://${token}@example.com`);
  expect(action).toContain("git commit -m x ⏎ rm README.md ⏎ git push");
  expect(reason).toMatch(
    /^`git commit -m x` makes a commit\. `rm README.md` deletes README.md, which this agent does not own\. `git push .*` pushes\.$/,
  );
  expect(action + reason).not.toContain(token);
});

test.each([
  [`echo ${"word ".repeat(2000)}&& git push --force`, "word && git push --force"],
  ["token=abc;git push --force", "token=[secret] ;git push --force"],
  ["token=`git push --force`", "`git push --force`"],
  ['TOKEN="$(git push --force)"', "(git push --force)"],
  ["PASSWORD='a&b;c' git push", "PASSWORD=[secret] git push"],
  ["echo \u001b]x; git push --force", "echo \\u{1b}]x; git push --force"],
])("no part of a gated command is cut, or hidden with a secret: %#", (command, shown) => {
  const { action } = rulingOn(command);
  expect(action).toContain(shown);
  expect(maskSecrets(action)).toContain(shown);
});

test("huge or deeply nested commands are refused, and a large here-document is not", () => {
  const { policy } = estate();
  const kindsOf = (commands) => commands.map((command) => judge(shell(command), policy).kind);
  const huge = [
    `echo ${"x".repeat(1 << 20)}`,
    "ls;".repeat(6000),
    '"$('.repeat(60_000),
    "<<a ".repeat(50_000),
    `${"$(".repeat(20_000)}ls${")".repeat(20_000)}`,
    `${"( ".repeat(20_000)}ls${" )".repeat(20_000)}`,
    `${"eval ".repeat(5000)}ls`,
    `${"f() { ".repeat(25)}ls${"; }".repeat(25)}`,
    `rm ${"src/cart/{a,b}{a,b}{a,b}{a,b}{a,b} ".repeat(5000)}`,
  ];
  expect(kindsOf(huge)).toEqual(huge.map(() => "refuse"));
  expect(kindsOf([`cat > src/cart/x <<'EOF'\n${"a line\n".repeat(30_000)}EOF`])).toEqual(["allow"]);
});

test("no junk after a push gets it allowed, or makes the judge throw", () => {
  const { policy } = estate();
  const pieces = [..."(){}[]<>|&;$`'\"\\\n *~#\0", "<<", "rm ", "cd ", "sh -c ", "find ", "-exec ", "if ", "do ", "x"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }), (junk) => {
      expect(judge(shell(`git push\n${junk.join("")}`), policy).kind).not.toBe("allow");
    }),
  );
});
