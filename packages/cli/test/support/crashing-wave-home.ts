// A yard whose `git` and checks kill the supervisor that runs them, once at each step.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { put } from "../../../../test/support/scratch.ts";
import { WaveHome } from "./wave-home.ts";

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
const DATE = "2026-03-02T12:00:00Z";

/** `step SUPERVISOR NAME COMMAND...`. A step is known by its name and by what the integration branch then holds. */
const STEP = `
export SUPERVISOR=$1 GROUP=$$
held=$(${GIT} -C "$HOME/shop" rev-parse --quiet --verify --short escouade/export/integration)
name="$(echo "$2" | sed -E "s#$HOME/([^ ]*/plan_[^/ ]*/)?##g") @$held"
shift 2
moment=$(cat "$HOME/moment")
grep -qsxF -- "$name" "$HOME/steps" && exec "$@"
echo "$name" >> "$HOME/steps"
case "$moment $name" in
  never*) exec "$@" ;;
  before*) kill -9 $SUPERVISOR; exit 1 ;;
  outlived*) kill -9 $SUPERVISOR
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0="$HOME/bin/slow"
    exec "$@" > /dev/null 2>&1 ;;
  files*"worktree remove"*) for last; do :; done; rm -rf "$last/src" ;;
  refs*"worktree remove"*) for last; do :; done; rm -rf "$last/.git" "$last/src" ;;
  files*)
    export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=core.attributesFile GIT_CONFIG_VALUE_0="$HOME/attributes"
    GIT_CONFIG_KEY_1=filter.cut.smudge GIT_CONFIG_VALUE_1=cut-short exec "$@" ;;
  refs*) GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0="$HOME/bin/fatal" exec "$@" ;;
  *) "$@" ;;
esac
kill -9 $SUPERVISOR`;

const whileLocked = (command) => `if [ "$1" = prepared ] && grep -q refs/heads/; then ${command}; fi`;

const PROGRAMS = {
  step: STEP,
  // Escouade's own calls start with -C FOLDER and two settings. An agent's do not.
  git: `
named() { folder=$2; shift 6; echo "$folder: $*"; }
case "$1 $* " in
  "-C "*" worktree list "*) ;;
  "-C "*" worktree "* | "-C "*" merge "* | "-C "*" commit "* | "-C "*" checkout "* | "-C "*" branch "* | \\
  "-C "*" rm "* | "-C "*" fetch "* | "-C "*" update-"*) exec step $PPID "$(named "$@")" ${GIT} "$@" ;;
esac
exec ${GIT} "$@"`,
  // Each git of the supervisor's leads a process group of its own.
  "cut-short": "kill -9 $SUPERVISOR -$GROUP",
  "fatal/reference-transaction": whileLocked("cut-short"),
  "slow/reference-transaction": whileLocked("sleep 4"),
};

/** A plan's command that is a step too. */
export const step = (name, command) => `step $PPID ${name} sh -c '${command}'`;

export class Saboteur extends WaveHome {
  /**
   * The moment is `never`, `before` or `after` a step, or as it begins and is `outlived` by it. With `files` and
   * `refs`, git dies too: half-way through writing files, or while it holds a branch's lock.
   */
  constructor(moment, plan, cues) {
    super(plan, cues);
    put(join(this.path, "moment"), moment);
    put(join(this.path, "attributes"), "src/B.txt filter=cut\nsrc/old.txt filter=cut\n");
    for (const [name, text] of Object.entries(PROGRAMS))
      chmodSync(put(join(this.path, "bin", name), `#!/bin/sh\n${text}\n`), 0o755);
  }

  /** With the dates fixed, the same work gives the same commits. */
  env(extra) {
    const PATH = [join(this.path, "bin"), process.env.PATH].join(delimiter);
    return super.env({ PATH, GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE, ...extra });
  }

  /** Only those that still run. */
  heard(key, agent) {
    const all = super.heard(key, agent);
    return key === "supervisor" || key === "pid" ? all.filter((pid) => this.runs(pid)) : all;
  }

  get steps() {
    const file = join(this.path, "steps");
    return existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  }
}
