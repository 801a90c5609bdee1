// What makes the clones of a project one project.
import { basename, resolve } from "node:path";
import { Effect } from "effect";
import { isOnDisk, statOf } from "../../base/files/paths.ts";
import { Git } from "../../base/git/git.ts";
import { Installation } from "../../store/installation.ts";

const GIT_MS = 20_000;
/** How far a clone of a clone is followed on this disk. */
const MAX_HOPS = 4;

export interface ProjectIdentity {
  readonly identity: string;
  /** What the project is called, unless another clone has named it first. */
  readonly project: string;
}

/** Empty if git has no answer, or is not installed. */
export const askGit = Effect.fnUntraced(function* (folder: string, ...args: readonly string[]) {
  const git = new Git((yield* Installation).host.env, `sync-${process.pid}`, GIT_MS);
  return (yield* Effect.orElseSucceed(git.run(folder, ...args), () => "")).trim();
});

/** A remote as `host/path`, the same over SSH and HTTPS, with no credentials. Undefined for a path on this disk. */
function addressOf(remote: string): string | undefined {
  const [, host, path = ""] =
    /^[a-z][\w+]*:\/\/(?:.*@)?([^/:@]+)(?::\d*)?\/([^?#]+)/i.exec(remote) ??
    /^(?:[^/\\]*@)?([^/\\:@]{2,}):(?!\/\/)(.+)$/.exec(remote) ??
    [];
  return host && `${host}/${path.replace(/^\/+/, "").replace(/(?:\.git)?\/*$/, "")}`.toLowerCase();
}

const remoteOf = Effect.fnUntraced(function* (folder: string) {
  const lines = (yield* askGit(folder, "config", "--local", "--get-regexp", String.raw`^remote\..*\.url$`)).split("\n");
  const [line = ""] = [...lines.filter((one) => one.startsWith("remote.origin.url ")), ...lines];
  return line.slice(line.indexOf(" ") + 1);
});

const byName = (folder: string): ProjectIdentity => {
  const project = basename(folder.replaceAll("\\", "/")) || folder;
  return { identity: `folder ${project}`, project };
};

/** Identifies a project by its remote, else its first commit, else its name. A shallow clone has only its remote. */
export const identifyProject = Effect.fnUntraced(function* (project: string) {
  // A bare repository has worktrees, and no `.git`.
  if (![".git", "objects"].some((name) => statOf(resolve(project, name)))) return byName(project);
  let folder = project;
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    const remote = yield* remoteOf(folder);
    const address = addressOf(remote);
    if (address) return { identity: `remote ${address}`, project: address } satisfies ProjectIdentity;
    const source = resolve(folder, remote.replace(/^file:\/\//, ""));
    if (remote === "" || !isOnDisk(source)) break;
    folder = source;
  }
  const rootIn = (one: string) => askGit(one, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--");
  const root = (yield* rootIn(folder)) || (yield* rootIn(project));
  return root === ""
    ? byName(project)
    : ({
        identity: `commit ${root}`,
        project: `${root.slice(0, 7)}/${byName(project).project}`,
      } satisfies ProjectIdentity);
});
