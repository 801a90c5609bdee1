// The only ways to write, in format 1. Each is one statement, so a laptop that falls asleep holds no lock.
import { SUMS } from "./tables.ts";

/** Statistics lag behind a first sync, so the planner is told to trust the indexes. */
export const SETTINGS = `LANGUAGE plpgsql SET search_path = escouade_data, pg_temp SET lock_timeout = '120s' SET jit = off
  SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET plan_cache_mode = force_custom_plan`;

export const rowsOf = (table: string): string => `jsonb_populate_recordset(NULL::${table}, parcel -> '${table}')`;

export const RECEIVE = `
  CREATE FUNCTION take_turn(known int) RETURNS bigint ${SETTINGS} AS $$
  DECLARE held state;
  BEGIN
    SELECT * INTO held FROM state FOR UPDATE;
    IF held.format <> known THEN RAISE 'the format has changed' USING ERRCODE = 'ES001'; END IF;
    RETURN held.revision + 1;
  END $$;

  -- Gives the project's name, which the first of its clones chose.
  CREATE FUNCTION enrol(known int, given clones) RETURNS text ${SETTINGS} AS $$
  BEGIN
    PERFORM take_turn(known);
    given.project = coalesce((SELECT min(project) FROM clones WHERE identity = given.identity), given.project);
    DELETE FROM clones WHERE (holder, clone) = (given.holder, given.clone);
    INSERT INTO clones SELECT given.*;
    RETURN given.project;
  END $$;

  CREATE TYPE cell AS (day int, label uuid);

  CREATE FUNCTION add_up(cells cell[], changed uuid[], this_revision bigint) RETURNS void ${SETTINGS} AS $$
  DECLARE weeks cell[] = ARRAY(SELECT DISTINCT (day - day % 7, label)::cell FROM unnest(cells));
  BEGIN
    DELETE FROM sums USING unnest(cells) c WHERE (days, sums.day, sums.label) = (1, c.day, c.label);
    INSERT INTO sums SELECT 1, day, label, ${SUMS}
      FROM (SELECT DISTINCT * FROM unnest(cells)) c JOIN amounts USING (day, label) GROUP BY day, label;
    DELETE FROM sums USING unnest(weeks) w WHERE (days, sums.day, sums.label) = (7, w.day, w.label);
    INSERT INTO sums SELECT 7, w.day, w.label, ${SUMS}
      FROM (SELECT *, day + generate_series(0, 6) AS one FROM unnest(weeks)) w
      JOIN sums s ON (s.days, s.day, s.label) = (1, w.one, w.label) GROUP BY w.day, w.label;

    DELETE FROM runs WHERE key = ANY (changed);
    INSERT INTO runs
      SELECT run, min(run_id), max(run_name), this_revision,
        (array_agg(person ORDER BY began))[1], (array_agg(machine ORDER BY began))[1], min(project), max(workflow),
        min(began), max(ended), sum(cost_usd) FILTER (WHERE is_rework), sum(active_ms) FILTER (WHERE is_rework),
        max(return_usd), max(finding_usd), sum(findings), ${SUMS}
      FROM stays JOIN labels USING (label) WHERE run = ANY (changed) GROUP BY run;
  END $$;

  -- Replaces whole records, so a parcel that arrives twice changes nothing. Gives those that were taken, or removed.
  CREATE FUNCTION receive(known int, sender uuid, sender_name text, parcel jsonb, OUT taken uuid[], OUT gone uuid[])
  ${SETTINGS} AS $$
  DECLARE
    this_revision bigint = take_turn(known);
    cells cell[];
    changed uuid[];
    emptied text[];
  BEGIN
    taken = ARRAY(
      SELECT given.key FROM ${rowsOf("records")} given LEFT JOIN records held USING (key)
      WHERE CASE
          WHEN held.key IS NULL THEN true
          -- Its own is replaced, unless this is an older copy of the journal: one with less, that also ends sooner.
          WHEN held.holder = sender THEN given.is_rewritten OR given.weight[1] >= held.weight[1] OR given.weight[2] >= held.weight[2]
          WHEN held.person = sender_name AND held.has_excerpts > given.has_excerpts THEN given.weight >= held.weight
          ELSE given.weight > held.weight END
        AND NOT EXISTS (SELECT FROM forgotten WHERE key = given.key));
    gone = ARRAY(
      SELECT key FROM jsonb_to_recordset(parcel -> 'withdrawn') AS given (key uuid) JOIN records USING (key)
      WHERE holder = sender OR person = sender_name);
    emptied = ARRAY(SELECT DISTINCT project FROM records WHERE key = ANY (gone));
    INSERT INTO forgotten
      SELECT key FROM jsonb_to_recordset(parcel -> 'withdrawn') AS given (key uuid, "isForGood" boolean)
      WHERE "isForGood" AND key = ANY (gone) ON CONFLICT DO NOTHING;

    DELETE FROM records WHERE key = ANY (taken || gone);
    DELETE FROM bodies WHERE key = ANY (taken || gone);
    WITH old AS (DELETE FROM amounts WHERE session = ANY (taken || gone) RETURNING day, label)
      SELECT array_agg(DISTINCT (day, label)::cell) INTO cells FROM old;
    WITH old AS (DELETE FROM stays WHERE session = ANY (taken || gone) RETURNING run)
      SELECT array_agg(run) INTO changed FROM old;

    INSERT INTO records
      SELECT given.* FROM ${rowsOf("records")} sent,
        jsonb_populate_record(sent, jsonb_build_object('holder', sender, 'revision', this_revision)) given
      WHERE sent.key = ANY (taken);
    INSERT INTO bodies SELECT * FROM ${rowsOf("bodies")} WHERE key = ANY (taken);
    INSERT INTO labels SELECT * FROM ${rowsOf("labels")} ON CONFLICT DO NOTHING;
    WITH new AS (INSERT INTO amounts SELECT * FROM ${rowsOf("amounts")} WHERE session = ANY (taken) RETURNING day, label)
      SELECT cells || array_agg((day, label)::cell) INTO cells FROM (SELECT DISTINCT * FROM new) one;
    WITH new AS (INSERT INTO stays SELECT * FROM ${rowsOf("stays")} WHERE session = ANY (taken) RETURNING run)
      SELECT changed || array_agg(DISTINCT run) INTO changed FROM new;
    PERFORM add_up(cells, changed, this_revision);

    IF gone <> '{}' THEN
      DELETE FROM labels WHERE label IN (
        SELECT label FROM labels
        EXCEPT SELECT label FROM sums WHERE days = 7 EXCEPT SELECT label FROM amounts WHERE day IS NULL);
      DELETE FROM clones WHERE project = ANY (emptied) AND NOT EXISTS (SELECT FROM records WHERE project = clones.project);
      -- Another machine may have a copy to send in their place.
      UPDATE clones SET revision = NULL WHERE project = ANY (emptied) OR array_position(emptied, NULL) > 0;
    END IF;
    UPDATE clones SET revision = parcel ->> 'revision' WHERE (holder, clone) = (sender, parcel ->> 'clone');
    UPDATE state SET revision = this_revision WHERE taken || gone <> '{}';
  END $$;`;
