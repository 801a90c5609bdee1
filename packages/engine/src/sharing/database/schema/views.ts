// The views of format 1. Dashboards rely on their columns: add, never change.

export const counted = (name: string, as = name): string => `coalesce(${name}, 0)::bigint AS ${as}`;

export const USAGE = [
  counted("x.requests", "requests"),
  counted("x.input", "input_tokens"),
  counted("x.output", "output_tokens"),
  counted("x.cache_read", "cache_read_tokens"),
  counted("x.cache_write", "cache_write_tokens"),
  counted("x.unpriced", "unpriced_requests"),
  "x.cost_usd",
  "coalesce(x.estimated_usd, 0) AS estimated_usd",
].join(", ");

const TIMES = [
  "instant(x.began) AS started_at",
  "instant(x.ended) AS ended_at",
  counted("x.active_ms", "active_ms"),
  counted("x.waiting_ms", "waiting_ms"),
  counted("x.turns", "turns"),
].join(", ");

export const OF_SESSION = "r.id AS session_id, r.harness, r.person, r.machine, r.project";

export const VIEWS = `
  CREATE SCHEMA escouade;

  -- A damaged transcript may give a time that no timestamp holds.
  CREATE FUNCTION instant(ms float8) RETURNS timestamptz LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS 'SELECT CASE WHEN abs(ms) < 2e14 THEN to_timestamp(ms / 1000) END';
  CREATE INDEX ON amounts (instant(at)) WHERE requests IS NOT NULL;

  CREATE VIEW escouade.runs AS
    SELECT x.id AS run_id, x.name, x.workflow, x.person, x.machine, x.project, ${TIMES}, ${USAGE},
      ${counted("x.stays", "stays")}, ${counted("x.returns", "returns")}, ${counted("x.broken", "broken_rules")},
      coalesce(x.rework_usd, 0) AS rework_usd, ${counted("x.rework_ms", "rework_ms")}, x.revision
    FROM runs x;

  CREATE VIEW escouade.stays AS
    SELECT x.id AS stay_id, x.run_id, ${OF_SESSION}, l.workflow, l.step, x.door, x.came_from, x.outcome,
      x.is_return, l.is_rework, x.is_over_max, ${counted("x.relaunches", "relaunches")}, ${TIMES}, ${USAGE}, r.revision
    FROM stays x JOIN records r ON r.key = x.session JOIN labels l USING (label) WHERE x.id <> '';

  CREATE VIEW escouade.requests AS
    SELECT instant(x.at) AS at, nullif(s.id, '') AS stay_id, s.run_id, ${OF_SESSION}, l.workflow, l.step, l.is_rework,
      l.model, l.subagent, l.command, x.branch, ${USAGE}, r.revision
    FROM amounts x JOIN labels l USING (label)
    LEFT JOIN records r ON r.key = x.session LEFT JOIN stays s ON (s.session, s.stay) = (x.session, x.stay)
    WHERE x.requests IS NOT NULL;

  CREATE VIEW escouade.sessions AS
    SELECT ${OF_SESSION}, r.name AS title, r.branch, instant(r.began) AS started_at, instant(r.ended) AS ended_at,
      r.cost_usd, r.missing, r.revision
    FROM records r WHERE kind = 'session';`;
