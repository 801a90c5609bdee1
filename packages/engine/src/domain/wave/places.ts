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

export const placeOf = (books: WaveState, { id, wave, planned }: Seat): Place =>
  placeCalled(books, repositoryOf(books, planned.repo), wave === SCAFFOLDING ? id : `wave${wave}-agent-${id}`);

export const integrationOf = (books: WaveState, repository: Repository): Place =>
  placeCalled(books, repository, "integration");

export const integrationsOf = (books: WaveState): Place[] =>
  books.opening.repositories.map((repository) => integrationOf(books, repository));
