// What may leave this machine of a project's pieces of work: their names and their files.

import { groupBy } from "../../base/collections.ts";
import type { PlacedTrack } from "../../domain/run/run.ts";
import type { TurnRecord } from "../../domain/stay/turn-log.ts";
import type { Piece } from "../../domain/work/fold.ts";
import type { PieceName } from "../../domain/work/naming.ts";
import type { WorkTurn } from "../../domain/work/turn.ts";
import type { NameSource } from "../../domain/work/vocabulary.ts";
import type { Privacy } from "../../store/project/privacy.ts";
import { Redactor, type Sharer } from "./redactor.ts";

const IS_EXCERPT: Readonly<Record<NameSource, boolean>> = {
  team: true,
  "pull-request": true,
  plan: true,
  ticket: true,
  title: true,
  commit: true,
  file: true,
  command: false,
  branch: false,
  none: false,
};

/** The redactor of each of a piece's sessions. */
type Redactors = ReadonlyMap<PlacedTrack, Redactor>;

const unnamed = (index: number): string => `/unnamed/${index + 1}`;

export class RedactedWork {
  readonly #names = new Map<Piece, PieceName>();
  /** The files of each turn, by its id. */
  readonly #files = new Map<string, readonly string[]>();

  constructor(pieces: readonly Piece[], sender: Sharer, privacy: Privacy) {
    const onBranch = groupBy(
      pieces.flatMap(({ project, branches }) => branches.map((branch) => `${project} ${branch}`)),
      (place) => place,
    );
    for (const piece of pieces) {
      const sessions = new Set(piece.turns.map(({ session }) => session as PlacedTrack));
      const redactors: Redactors = new Map(
        [...sessions].map((one) => [one, new Redactor(sender, privacy, one.folder)]),
      );
      const own = ownFilesOf(redactors);
      const files = [...new Set(piece.turns.flatMap((turn) => turn.files))];
      const aliases = new Map(files.map((file, index) => [file, own.has(file) ? file : unnamed(index)]));
      for (const { id, files: written } of piece.turns)
        this.#files.set(
          id,
          written.map((file) => aliases.get(file) ?? ""),
        );
      const isAlone = (branch: string): boolean => onBranch.get(`${piece.project} ${branch}`)?.length === 1;
      this.#names.set(piece, redactedName(piece, redactors, own) ?? plainName(piece, isAlone));
    }
  }

  nameOf(piece: Piece): PieceName {
    return this.#names.get(piece) ?? plainName(piece, () => false);
  }

  /** Within a piece, the same file always gets the same name. */
  filesOf({ id, files }: TurnRecord): readonly string[] {
    return this.#files.get(id) ?? files.map((_, index) => unnamed(index));
  }
}

/** A turn names a file from whichever folder its agent had moved to. Only a stay shows that it is the session's own. */
function ownFilesOf(redactors: Redactors): Set<string> {
  const files = [...redactors].flatMap(([{ stays }, own]) =>
    stays
      .flatMap(({ did }) => did.flatMap((item) => (item.startsWith("file:") ? item.slice("file:".length) : [])))
      .filter((file) => own.isInside(file)),
  );
  return new Set(files);
}

/** Even as an excerpt, a name never gives away a file or a document outside its sessions' folders. */
function redactedName(
  { name, namedBy, turns }: Piece,
  redactors: Redactors,
  own: ReadonlySet<string>,
): PieceName | undefined {
  if (!IS_EXCERPT[namedBy]) return { name, namedBy };
  const redacted = redactors.values().next().value?.excerpt(name);
  if (redacted === undefined) return undefined;
  const namesOutside = ({ session, documents = [], files }: WorkTurn): boolean =>
    [...documents, ...files].some(
      (path) => path.includes(name) && !redactors.get(session as PlacedTrack)?.isInside(path),
    );
  const isOutside =
    namedBy === "file" ? ![...own].some((file) => file.endsWith(name)) : namedBy === "plan" && turns.some(namesOutside);
  return isOutside ? undefined : { name: redacted, namedBy };
}

/** A name that needs no excerpt. A branch that other pieces share would not tell this one from them. */
function plainName({ id, branches, pullRequests: [request] }: Piece, isAlone: (branch: string) => boolean): PieceName {
  const branch = branches.find(isAlone);
  if (branch !== undefined) return { name: branch, namedBy: "branch" };
  if (request !== undefined) return { name: `PR ${request}`, namedBy: "pull-request" };
  return { name: branches[0] === undefined ? id : `${id} on ${branches[0]}`, namedBy: "none" };
}
