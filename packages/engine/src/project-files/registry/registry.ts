// A live squad's registry, as the squad's driver uses it.
import { join } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import type { SquadOpening } from "../../domain/squad/events.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import { explained } from "../reading/errors.ts";
import { dateOf } from "./clock.ts";
import type { Submit } from "./context.ts";
import { decodeEdit, entryAt, RegistryFolder } from "./folder.ts";
import { handoffFileOf } from "./handoffs.ts";
import { Ledger } from "./ledger.ts";
import { CLOCK_LAG_MS, Mirror } from "./mirror.ts";
import { archivesOf } from "./places.ts";

export class Registry {
  readonly #opening: SquadOpening;
  readonly #mirror: Mirror;
  readonly #ledger: Ledger;

  constructor(opening: SquadOpening, dataFolder: string) {
    this.#opening = opening;
    this.#mirror = new Mirror(new RegistryFolder(opening.registry));
    this.#ledger = new Ledger(dataFolder, opening.id);
  }

  /** Reads edits back, then writes what has changed. Once archiving has begun, it does nothing. */
  sync(current: () => Squad, submit: Submit): void {
    if (current().archive) return;
    const sync = () => this.#mirror.sync({ current, submit, ledger: this.#ledger });
    explained(sync, (reason) => `Cannot keep the registry in ${this.#opening.registry}: ${reason}`);
  }

  /** The text of `handoffs/<name>.md`, if the leaving teammate has written it after `since`. */
  handoffOf(name: string, since: number): string | undefined {
    const { folder } = this.#mirror;
    const file = handoffFileOf(name);
    const bytes = folder.read(file);
    if (!Buffer.isBuffer(bytes) || (folder.changedAt(file) ?? 0) <= since - CLOCK_LAG_MS) return undefined;
    const text = decodeEdit(bytes);
    return text.trim() === "" ? undefined : text;
  }

  /** Finds a free path for the archive. It is in the project itself, since a squad's own worktree does not last. */
  archivePath(squad: Squad): string {
    const { project, slug } = this.#opening;
    const first = join(archivesOf(project), `${slug}-${dateOf(squad, squad.dissolution?.at ?? squad.lastAt)}`);
    let path = first;
    for (let count = 2; entryAt(path); count++) path = `${first}-${count}`;
    return path;
  }

  /** Moves the registry to the path that the squad has recorded. It can be repeated after a crash at any point. */
  archive(squad: Squad): void {
    if (!squad.archive) throw new Error(`The archiving of ${this.#opening.slug} has not begun.`);
    const archive = new Mirror(new RegistryFolder(squad.archive.path));
    const context = { current: () => squad, submit: () => "The squad is dissolved.", ledger: this.#ledger };
    try {
      this.#mirror.folder.moveTo(archive.folder);
      archive.sync(context);
      archive.takeLateWrites(context);
      this.#ledger.discard();
    } catch (error) {
      throw new Error(`Cannot archive the registry to ${archive.folder.root}: ${reasonOf(error)}`, { cause: error });
    }
  }
}
