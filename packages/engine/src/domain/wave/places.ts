// The names of a run's branches and worktrees.

import type { Repository } from "./events.ts";
import { repositoryOf, SCAFFOLDING, type Seat, type WaveState } from "./state.ts";

export interface Place {
  readonly repository: Repository;
  readonly branch: string;
  readonly worktree: string;
}

/** A worktree has its repository's name, so that a path such as `../api` leads to the same work in a sibling. */
function placeCalled({ opening: { folder } }: WaveState, repository: Repository, name: string): Place {
  const separator = folder.startsWith("/") ? "/" : "\\";
  const own = repository.name.replace(/^.*[/\\]/, "") || repository.checkout.split(separator).at(-1);
  return { repository, branch: `${repository.stem}/${name}`, worktree: [folder, name, own].join(separator) };
}

export const placeOf = (run: WaveState, { id, wave, planned }: Seat): Place =>
  placeCalled(run, repositoryOf(run, planned.repo), wave === SCAFFOLDING ? id : `wave${wave}-agent-${id}`);

export const integrationOf = (run: WaveState, repository: Repository): Place =>
  placeCalled(run, repository, "integration");

export const integrationsOf = (run: WaveState): Place[] =>
  run.opening.repositories.map((repository) => integrationOf(run, repository));
