// Takes what is forgotten out of the journal's tables, and leaves the marks that keep it out.
import { decodeEvent } from "../../domain/upgrade.ts";
import { CORRECTIONS } from "../../history/sessions/fold.ts";
import { renumber } from "../../history/transfer/merge-streams.ts";
import { agentOfText, sieve, withoutWordsOf } from "../../store/journal/belonging.ts";
import type { Database } from "../../store/journal/database.ts";
import { ForgottenMarks, isNamedAfter, markOf } from "../../store/journal/forgotten.ts";
import { changedStreams, IMPORTED, readStream } from "../../store/journal/streams.ts";
import { FOLDERS, Locations } from "../../store/project/locations.ts";
import type { ToDelete } from "./to-delete.ts";

/** Gives the marks of the sources that went whole. */
function deleteSessions(database: Database, { sessions }: ToDelete, forgotten: ForgottenMarks): string[] {
  const held = new Map<number, { harness: string; path: string; ids: string[] }>();
  for (const { harness, id } of sessions) {
    const query =
      "SELECT DISTINCT source, path FROM batches JOIN sources ON sources.id = source WHERE batches.session = ? AND harness = ?";
    for (const { source, path } of database.all<{ source: number; path: string }>(query, id, harness)) {
      held.set(source, { harness, path, ids: [...(held.get(source)?.ids ?? []), id] });
      database.run("DELETE FROM batches WHERE session = ? AND source = ?", id, source);
    }
  }
  const inUse = new Set(
    database.all<{ source: number }>("SELECT DISTINCT source FROM batches").map(({ source }) => source),
  );
  return [...held].flatMap(([source, { harness, path, ids }]) => {
    if (inUse.has(source)) {
      const { position = "null" } =
        database.one<{ position: string }>("SELECT position FROM sources WHERE id = ?", source) ?? {};
      const scrubbed = forgotten.scrub(harness, position);
      const clean = ids.some((id) => scrubbed.includes(id)) ? "null" : scrubbed;
      database.run("UPDATE sources SET position = ?, version = version + 1 WHERE id = ?", clean, source);
      return [];
    }
    database.run("DELETE FROM readings WHERE source = ?", source);
    database.run("DELETE FROM sources WHERE id = ?", source);
    return ids.some((id) => isNamedAfter(path, id)) ? [markOf("source", harness, path)] : [];
  });
}

function deleteEvents(database: Database, { project }: ToDelete, forgotten: ForgottenMarks): void {
  const locations = new Locations(readStream(database, FOLDERS));
  const isOut = sieve({
    place: ([own], at) => locations.follow(own, at) === project,
    named: (...name) => forgotten.has(...name),
  });
  const isText = (stream: string): number => Number(agentOfText(stream) !== undefined);
  const streams = changedStreams(database, "", 0).map(({ stream }) => stream);
  for (const stream of streams.sort((a, b) => isText(a) - isText(b))) {
    const rows = database.all<{ sequence: number; at: number; event: string }>(
      "SELECT sequence, recorded_at AS at, event FROM events WHERE stream = ? ORDER BY version",
      stream,
    );
    for (const { sequence, event } of rows) {
      const whole = decodeEvent(event);
      const left = withoutWordsOf((id) => forgotten.has("agent", id), whole);
      if (left !== whole)
        database.run("UPDATE events SET event = ? WHERE sequence = ?", JSON.stringify(left), sequence);
    }
    const out = rows.filter(({ at, event }) => isOut(stream, decodeEvent(event), at));
    for (const { sequence } of out) database.run("DELETE FROM events WHERE sequence = ?", sequence);
    if (out.length === rows.length) database.run("DELETE FROM events WHERE stream = ?", IMPORTED + stream);
    else if (out.length > 0) renumber(database, stream, "version");
  }
}

export function deleteRows(database: Database, newId: () => string, toDelete: ToDelete, now: number): void {
  // Should there be no room to vacuum, the rows are at least overwritten.
  database.script("PRAGMA secure_delete = ON");
  database.transaction(() => {
    const forgotten = new ForgottenMarks(database);
    // The marks are written first, so that no later event gets a sequence that a running process has passed.
    const marks = [
      ...(toDelete.project === null ? [] : [markOf("project", toDelete.project)]),
      ...toDelete.sessions.map(({ harness, id }) => markOf("session", harness, id)),
      ...toDelete.delegations.map(({ stream }) => markOf("stream", stream)),
      ...toDelete.agents.map((id) => markOf("agent", id)),
      ...corrected(database, toDelete.stays).map((id) => markOf("stay", id)),
    ];
    forgotten.add(marks, now, newId);
    forgotten.add(deleteSessions(database, toDelete, forgotten), now, newId);
    deleteEvents(database, toDelete, forgotten);
  });
}

/** Picks, among some ids of stays and turns, those that a correction names. */
function corrected(database: Database, ids: readonly string[]): string[] {
  const query = "SELECT atom FROM events, json_tree(event) WHERE stream = ? AND atom IS NOT NULL";
  const named = new Set(database.all<{ atom: string }>(query, CORRECTIONS).map(({ atom }) => atom));
  return ids.filter((id) => named.has(id));
}
