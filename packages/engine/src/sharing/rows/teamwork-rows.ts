// A squad or a plan as a row. Only its post-mortem travels: the events that command its agents never do.

import { maskKeys } from "../../base/text/secrets.ts";
import type { PlacedTrack } from "../../domain/run/run.ts";
import { withForwardSlashes } from "../../domain/stay/stay.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import type { PlanReplay } from "../../projections/wave/postmortem.ts";
import { Redactor } from "../redact/redactor.ts";
import { keyOf, sessionKey, teamworkKey } from "./keys.ts";
import type { RowOrigin, Rows } from "./rows.ts";

type Teamwork = Pick<SquadReplay, "view" | "findings" | "warnings" | "path"> | PlanReplay;

/** `sessions` must include those of the squad or the plan. */
export function teamworkRows(
  replay: Teamwork,
  origin: RowOrigin,
  sessions: readonly Pick<PlacedTrack, "harness" | "id">[],
): Rows {
  const { sender, privacy, clone, project } = origin;
  const { view, findings, path } = replay;
  const redactor = new Redactor(sender, privacy, view.project && withForwardSlashes(view.project));
  const isPlan = "members" in replay;
  const name = maskKeys(view.name);
  const body = JSON.stringify({
    view: {
      ...redactor.teamwork(view),
      project,
      ...(isPlan ? { title: redactor.excerpt(replay.view.title) ?? name } : { folder: null }),
    },
    findings: findings.map((one) => redactor.finding(one, `${isPlan ? "Plan" : "Squad"} ${name}`)),
    path: path?.map((link) => redactor.link(link)),
    ...(isPlan ? { members: redactor.teamwork(replay.members) } : { warnings: [] }),
  });
  const own = sessions.filter(({ id }) => view.sessions.includes(id));
  const members = own.map(sessionKey).sort();
  return {
    record: {
      key: teamworkKey(view.id),
      kind: isPlan ? "plan" : "squad",
      id: view.id,
      name,
      // A harness's own team is known only from its sessions, and goes with them.
      harness: "source" in view && view.source === "team" ? (own[0]?.harness ?? null) : null,
      clone,
      project,
      person: sender.person,
      machine: sender.machine,
      members,
      digest: keyOf(body, members, sender, clone),
      weight: [view.elapsedMs ?? 0, view.elapsedMs ?? 0],
      has_excerpts: sender.excerpts,
      began: view.startedAt,
      ended: view.startedAt === null ? null : view.startedAt + (view.elapsedMs ?? 0),
      cost_usd: view.costUsd,
      broken: findings.filter(({ isBrokenRule }) => isBrokenRule).length,
    },
    body,
    events: 0,
  };
}
