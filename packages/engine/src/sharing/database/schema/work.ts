// Format 2: pieces of work, their rounds of rework, and the verdict on each amount.
import { rowsOf, SETTINGS } from "./receive.ts";
import { COLUMNS, SUMS } from "./tables.ts";
import { counted, OF_SESSION, USAGE } from "./views.ts";

const OF_PIECE = `id text NOT NULL, name text NOT NULL, named_by text NOT NULL, branches text[] NOT NULL,
  pull_requests bigint[] NOT NULL, delivered text`;

const OF_WORK = `started float8, finished float8, first_try_usd float8, rework_usd float8, rework_ms float8,
  unknown_usd float8, ${COLUMNS}`;

const TABLES = `
  -- "first try", a cause of rework or "unknown". Null for what belongs to a stay and to no turn.
  ALTER TABLE labels ADD verdict text;
  ALTER TABLE amounts ADD turn_index int, ADD piece uuid;
  -- A session's turns, and those of them of which something is not known.
  ALTER TABLE records ADD turns float8, ADD unjudged float8, ADD in_other_language float8, ADD on_no_branch float8;

  -- What one session gave to one piece.
  CREATE TABLE parts (session uuid, piece uuid, ${OF_PIECE}, ${OF_WORK}, PRIMARY KEY (session, piece));
  CREATE INDEX ON parts (piece);

  -- "began" and "ended" are its sessions', so all of its amounts lie between them. "started" and "finished" are its own.
  CREATE TABLE pieces (
    key uuid PRIMARY KEY, ${OF_PIECE}, revision bigint NOT NULL, person text NOT NULL, machine text NOT NULL,
    project text, sessions int NOT NULL, began float8, ended float8, ${OF_WORK}
  );

  -- Each goes whole with the session of its first turn.
  CREATE TABLE rounds (
    session uuid NOT NULL, piece uuid, number int, cause text NOT NULL, signal text NOT NULL,
    began float8, ended float8, turns float8, cost_usd float8, active_ms float8
  );
  CREATE INDEX ON rounds (session);
  CREATE INDEX ON rounds (piece);`;

/** Of all rework, format 1 knew only a workflow's returns. Each becomes a round that is in no piece. */
const CARRIED_OVER = `
  UPDATE labels SET verdict = CASE WHEN is_rework THEN 'return' ELSE 'unknown' END;
  UPDATE records SET turns = own.turns, unjudged = own.unjudged
    FROM (
      SELECT session, sum(turns) AS turns, sum(turns) FILTER (WHERE NOT is_rework) AS unjudged
      FROM stays JOIN labels USING (label) GROUP BY session
    ) own WHERE key = own.session;
  INSERT INTO rounds (session, cause, signal, began, cost_usd)
    SELECT session, 'return', 'return', began, return_usd FROM stays WHERE is_return;`;

const RECEIVE = `
  CREATE FUNCTION add_up_pieces(changed uuid[]) RETURNS void ${SETTINGS} AS $$
  BEGIN
    DELETE FROM pieces WHERE key = ANY (changed);
    INSERT INTO pieces
      SELECT * FROM (
        SELECT DISTINCT ON (piece) piece, p.id, p.name, named_by, branches, pull_requests, delivered
        FROM parts p JOIN records r ON r.key = session WHERE piece = ANY (changed) ORDER BY piece, revision DESC, session
      ) latest, LATERAL (
        SELECT (SELECT revision FROM state), (array_agg(person ORDER BY began))[1], (array_agg(machine ORDER BY began))[1],
          min(project), count(*), min(coalesce(began, '-Infinity')), max(ended), min(started), max(finished),
          sum(first_try_usd), sum(rework_usd), sum(rework_ms), sum(unknown_usd), ${SUMS}
        FROM parts JOIN (SELECT key, person, machine, project, began, ended FROM records) r ON r.key = session
        WHERE piece = latest.piece
      ) whole;
  END $$;

  ALTER FUNCTION receive RENAME TO receive_records;

  CREATE FUNCTION receive_work(known int, sender uuid, sender_name text, parcel jsonb, OUT taken uuid[], OUT gone uuid[])
  ${SETTINGS} AS $$
  DECLARE
    changed uuid[];
    others uuid[];
  BEGIN
    SELECT * INTO taken, gone FROM receive_records(known, sender, sender_name, parcel);
    DELETE FROM rounds WHERE session = ANY (taken || gone);
    WITH old AS (DELETE FROM parts WHERE session = ANY (taken || gone) RETURNING piece)
      SELECT array_agg(piece) INTO changed FROM old;

    -- A session that is taken back may have named its piece. The piece's other sessions are to be sent again.
    IF parcel ->> 'clone' IS NULL THEN
      WITH rest AS (UPDATE parts SET name = id, named_by = 'none' WHERE piece = ANY (changed) RETURNING session)
        SELECT array_agg(session) INTO others FROM rest;
      UPDATE records SET digest = '' WHERE key = ANY (others);
      UPDATE stays SET run_name = NULL WHERE session = ANY (others) AND run_name IS NOT NULL;
      PERFORM add_up('{}', ARRAY(SELECT run FROM stays WHERE session = ANY (others)), (SELECT revision FROM state));
    END IF;

    INSERT INTO rounds SELECT * FROM ${rowsOf("rounds")} WHERE session = ANY (taken);
    WITH new AS (INSERT INTO parts SELECT * FROM ${rowsOf("parts")} WHERE session = ANY (taken) RETURNING piece)
      SELECT changed || array_agg(piece) INTO changed FROM new;
    PERFORM add_up_pieces(changed);
  END $$;`;

const VIEWS = `
  CREATE OR REPLACE VIEW escouade.requests AS
    SELECT instant(x.at) AS at, nullif(s.id, '') AS stay_id, s.run_id, ${OF_SESSION}, l.workflow, l.step,
      l.verdict NOT IN ('first try', 'unknown') AS is_rework, l.model, l.subagent, l.command, x.branch, ${USAGE},
      r.revision, p.id AS work_id, nullif(nullif(l.verdict, 'first try'), 'unknown') AS cause,
      l.verdict = 'unknown' AS is_rework_unknown
    FROM amounts x JOIN labels l USING (label)
    LEFT JOIN records r ON r.key = x.session LEFT JOIN stays s ON (s.session, s.stay) = (x.session, x.stay)
    LEFT JOIN pieces p ON p.key = x.piece
    WHERE x.requests IS NOT NULL;

  CREATE VIEW escouade.pieces AS
    SELECT x.id AS work_id, x.name, x.named_by, x.person, x.machine, x.project, x.branches, x.pull_requests, x.delivered,
      instant(x.started) AS started_at, instant(x.finished) AS ended_at, ${counted("x.active_ms", "active_ms")},
      ${counted("x.turns", "turns")}, x.sessions, ${USAGE}, x.first_try_usd, x.rework_usd, x.rework_ms::bigint,
      coalesce(x.unknown_usd, 0) AS rework_unknown_usd, (SELECT count(*) FROM rounds WHERE piece = x.key) AS rounds,
      x.revision
    FROM pieces x;

  CREATE VIEW escouade.rounds AS
    SELECT p.id AS work_id, x.number, ${OF_SESSION}, x.cause, x.signal, instant(x.began) AS started_at,
      instant(x.ended) AS ended_at, x.active_ms::bigint, x.turns::bigint, x.cost_usd, r.revision
    FROM rounds x JOIN records r ON r.key = x.session LEFT JOIN pieces p ON p.key = x.piece;`;

/** A grant on all tables covers only those that existed, so a role with a right on the runs gets it on the new ones. */
const GRANTS = `
  DO $$
  DECLARE held record;
  BEGIN
    FOR held IN
      SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role, added
      FROM (VALUES
        ('escouade.runs', 'escouade.pieces, escouade.rounds'), ('escouade_data.runs', 'parts, pieces, rounds')
      ) AS kin (model, added) JOIN pg_class ON oid = model::regclass, aclexplode(relacl)
    LOOP
      EXECUTE format('GRANT %s ON %s TO %s', held.privilege_type, held.added, held.role);
    END LOOP;
  END $$;`;

export const WORK = TABLES + CARRIED_OVER + RECEIVE + VIEWS + GRANTS;
