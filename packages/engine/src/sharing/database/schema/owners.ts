// Format 2: whose each record is, who may remove it, and which record counts each request.
import { rowsOf, SETTINGS } from "./receive.ts";

const TABLES = `
  -- "copy_of" is the key of the session that it goes on from, on another machine. "first_holder" is set once it has
  -- passed to another person. "marks" is how many it has, and "whole_at" the state of its facts, if none was left out.
  ALTER TABLE records ADD copy_of uuid, ADD first_holder uuid, ADD marks int, ADD whole_at uuid;
  CREATE INDEX ON records (copy_of) WHERE copy_of IS NOT NULL;

  -- The hash of a turn or a request, and the one record that counts it. Those of a forgotten record stay.
  CREATE TABLE marks (mark uuid PRIMARY KEY, session uuid NOT NULL);
  CREATE INDEX ON marks (session);

  -- An owner who did not forget it, and may send it again.
  ALTER TABLE forgotten ADD spared uuid;

  -- The personal role that each data folder first synced with.
  CREATE TABLE holders (holder uuid PRIMARY KEY, role text NOT NULL);`;

const RIGHTS = `
  -- Such a role may be anybody's, and nothing can be kept from it.
  CREATE FUNCTION owns_tables() RETURNS boolean LANGUAGE sql STABLE
    AS $$ SELECT has_table_privilege(session_user, 'escouade_data.records', 'DELETE') $$;

  CREATE FUNCTION may_change(uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT escouade_data.owns_tables() OR EXISTS (SELECT FROM escouade_data.holders WHERE holder = $1 AND role = session_user)
  $$;

  CREATE FUNCTION admit(known int, sender uuid) RETURNS void ${SETTINGS} AS $$
  BEGIN
    PERFORM take_turn(known), set_config('escouade.is_syncing', 'yes', true);
    INSERT INTO holders SELECT sender, session_user WHERE NOT owns_tables() ON CONFLICT DO NOTHING;
    IF NOT may_change(sender) THEN
      RAISE 'this machine syncs as the role %', (SELECT role FROM holders WHERE holder = sender) USING ERRCODE = 'ES003';
    END IF;
  END $$;`;

const RECEIVE = `
  ALTER FUNCTION enrol RENAME TO enrol_clone;

  CREATE FUNCTION enrol(known int, given clones) RETURNS text SECURITY DEFINER ${SETTINGS} AS $$
  BEGIN
    PERFORM admit(known, given.holder);
    RETURN enrol_clone(known, given);
  END $$;

  CREATE FUNCTION receive(known int, sender uuid, sender_name text, parcel jsonb, OUT taken uuid[], OUT gone uuid[])
  SECURITY DEFINER ${SETTINGS} AS $$
  DECLARE
    sent uuid[] = ARRAY(SELECT key FROM jsonb_to_recordset(parcel -> 'records') AS given (key uuid));
    asked uuid[] = ARRAY(SELECT key FROM jsonb_to_recordset(parcel -> 'withdrawn') AS given (key uuid));
    previous records[];
    replaced uuid[];
  BEGIN
    PERFORM admit(known, sender);
    previous = ARRAY(SELECT r FROM records r WHERE key = ANY (sent || asked));
    IF EXISTS (SELECT FROM unnest(previous) WHERE key = ANY (asked) AND NOT may_change(holder)) THEN
      RAISE 'only the role that sent a session may remove it' USING ERRCODE = 'ES004';
    END IF;
    DELETE FROM forgotten WHERE key = ANY (sent) AND spared = sender;
    SELECT * INTO taken, gone FROM receive_work(known, sender, sender_name, parcel);

    -- The sender has asked what the others hold, but one of them may have written since.
    replaced = ARRAY(SELECT key FROM unnest(previous) WHERE key = ANY (sent) AND holder <> sender);
    IF EXISTS (SELECT FROM unnest(previous) WHERE key = ANY (replaced) AND NOT may_change(holder))
      OR EXISTS (
        SELECT mark, session FROM marks WHERE session = ANY (replaced) EXCEPT SELECT mark, session FROM ${rowsOf("marks")})
      OR EXISTS (
        SELECT FROM ${rowsOf("marks")} given JOIN marks held USING (mark)
        LEFT JOIN records r ON r.key = held.session LEFT JOIN forgotten f ON f.key = held.session
        WHERE given.session = ANY (taken) AND held.session <> ALL (taken)
          AND (r.holder <> sender OR f.key IS NOT NULL AND f.spared IS DISTINCT FROM sender))
    THEN
      RAISE 'other machines keep sending the same history' USING ERRCODE = 'ES002';
    END IF;

    DELETE FROM marks WHERE session = ANY (taken || gone) AND NOT EXISTS (SELECT FROM forgotten WHERE key = session);
    INSERT INTO marks SELECT DISTINCT ON (mark) * FROM ${rowsOf("marks")} WHERE session = ANY (taken)
      ON CONFLICT (mark) DO UPDATE SET session = excluded.session;
    UPDATE records r SET first_holder = nullif(coalesce(p.first_holder, p.holder), sender) FROM unnest(previous) p
      WHERE r.key = p.key AND r.key = ANY (taken) AND (p.first_holder IS NOT NULL OR p.holder <> sender AND p.person <> sender_name);

    -- A name proves nothing. Only the data folder that sent it, or a personal role, forgets for its owner.
    UPDATE forgotten f SET spared = coalesce(p.first_holder, CASE WHEN owns_tables() THEN nullif(p.holder, sender) END)
      FROM unnest(previous) p WHERE f.key = p.key AND f.key = ANY (gone);
    UPDATE clones c SET revision = NULL FROM unnest(previous) p
      WHERE p.key = ANY (gone) AND c.holder IN (nullif(p.holder, sender), p.first_holder);
  END $$;

  REVOKE ALL ON FUNCTION enrol, receive FROM PUBLIC;`;

const WATCHED = "records bodies labels amounts sums stays runs parts pieces rounds marks forgotten".split(" ");

const IS_LEFT = "NOT EXISTS (SELECT FROM records WHERE key = session)";

/** After a change by hand, no record can be trusted to be whole, so every machine is asked to send again. */
const REPAIR = `
  CREATE FUNCTION ask_again() RETURNS trigger SECURITY DEFINER ${SETTINGS} AS $$
  DECLARE
    cells cell[];
    of_runs uuid[];
    of_pieces uuid[];
  BEGIN
    INSERT INTO state SELECT 2, coalesce(max(revision), 0) FROM records HAVING NOT EXISTS (SELECT FROM state);
    UPDATE state SET revision = revision + 1;
    -- What is left of a record would be counted beside it, should it come back under another key.
    IF TG_TABLE_NAME = 'records' THEN
      DELETE FROM bodies b WHERE NOT EXISTS (SELECT FROM records WHERE key = b.key);
      DELETE FROM rounds WHERE ${IS_LEFT};
      WITH old AS (DELETE FROM amounts WHERE ${IS_LEFT} RETURNING day, label)
        SELECT array_agg(DISTINCT (day, label)::cell) INTO cells FROM old;
      WITH old AS (DELETE FROM stays WHERE ${IS_LEFT} RETURNING run) SELECT array_agg(run) INTO of_runs FROM old;
      WITH old AS (DELETE FROM parts WHERE ${IS_LEFT} RETURNING piece) SELECT array_agg(piece) INTO of_pieces FROM old;
      PERFORM add_up(cells, of_runs, (SELECT revision FROM state)), add_up_pieces(of_pieces);
    END IF;
    UPDATE records SET digest = '', whole_at = NULL WHERE digest <> '' OR whole_at IS NOT NULL;
    UPDATE clones SET revision = NULL;
    RETURN NULL;
  END $$;
  REVOKE ALL ON FUNCTION ask_again FROM PUBLIC;
  CREATE TRIGGER by_hand AFTER DELETE OR TRUNCATE ON state FOR EACH STATEMENT EXECUTE FUNCTION ask_again();
  ${WATCHED.map(
    (table) => `
  CREATE TRIGGER by_hand AFTER UPDATE OR DELETE OR TRUNCATE ON ${table} FOR EACH STATEMENT
    WHEN (pg_trigger_depth() = 0 AND current_setting('escouade.is_syncing', true) IS DISTINCT FROM 'yes')
    EXECUTE FUNCTION ask_again();`,
  ).join("")}`;

/** Gives the new tables and functions to the roles that could read or write the records. */
const GRANTS = `
  DO $$
  DECLARE held record;
  BEGIN
    FOR held IN
      SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
      FROM pg_class, aclexplode(relacl) WHERE oid = 'records'::regclass
    LOOP
      EXECUTE format('GRANT %s ON marks, holders TO %s', held.privilege_type, held.role);
      IF held.privilege_type = 'INSERT' THEN EXECUTE format('GRANT EXECUTE ON FUNCTION enrol, receive TO %s', held.role); END IF;
    END LOOP;
  END $$;`;

export const OWNERS = TABLES + RIGHTS + RECEIVE + REPAIR + GRANTS;
