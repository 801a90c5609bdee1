// From the team's database to a post-mortem. This machine's journal has no part in it.

import { Effect } from "effect";
import { isOnDisk } from "../../base/files/paths.ts";
import type { Replay } from "../../history/replay/replay.ts";
import type { ReplayRequest } from "../../history/replay/request.ts";
import { TargetError } from "../../history/replay/target.ts";
import { locationOfFolder } from "../../history/sessions/session-index.ts";
import { Installation } from "../../store/installation.ts";
import { identifyProject } from "../database/project-identity.ts";
import type { Server } from "../database/server.ts";
import { overviewOf } from "./overview.ts";
import { reading } from "./reader.ts";
import { Selection } from "./selection.ts";
import { findRecord, openTarget } from "./target.ts";

interface EveryoneRequest
  extends Pick<ReplayRequest, "folder" | "target" | "window" | "by" | "withTurns" | "withPage" | "withStayWork"> {
  /** The project as the user wrote it: a clone's folder, or the team's name for it. Undefined for all projects. */
  readonly project: string | undefined;
  readonly limit: number;
}

/** The server is sent nothing of the folder, which may be a private project's. */
export const projectAround = Effect.fnUntraced(function* (server: Server, folder: string) {
  const clones = yield* server.all<{ identity: string; project: string }>(
    "SELECT DISTINCT identity, project FROM clones",
  );
  const own = isOnDisk(folder) ? yield* identifyProject((yield* locationOfFolder(folder)).project) : undefined;
  return { clones, here: clones.find(({ identity }) => identity === own?.identity)?.project };
});

const projectCalled = Effect.fnUntraced(function* (server: Server, folder: string, name: string) {
  const { clones, here } = yield* projectAround(server, folder);
  const all = [...new Set(clones.map(({ project }) => project))].sort();
  const named = all.includes(name) ? [name] : all.filter((project) => project.endsWith(`/${name}`));
  const [project, other] = here === undefined ? named : [here];
  if (project !== undefined && other === undefined) return project;
  return yield* new TargetError({
    message: other
      ? `Several of the team's projects are called ${name}: ${named.join(", ")}.`
      : `Nobody has synced ${name}. \`escouade replay --everyone --by project\` lists the team's projects.`,
  });
});

export const replayEveryone = (request: EveryoneRequest) =>
  reading(
    Effect.fnUntraced(function* (server) {
      const { folder, target, window, by, limit, withTurns, withPage } = request;
      const project = request.project === undefined ? undefined : yield* projectCalled(server, folder, request.project);
      const selection = new Selection(window, project);
      const one =
        target === undefined
          ? undefined
          : yield* openTarget(server, selection, yield* findRecord(server, selection, target), by);
      const { postmortem: whole } = one ?? (yield* overviewOf(server, selection, { by, limit }));
      const { turns: _, ...most } = whole;
      const postmortem = withTurns || one?.subject.kind === "work" ? whole : most;
      const [{ sessions = 0 } = {}] =
        postmortem.sessions.length > 0
          ? []
          : yield* server.all<{ sessions: number }>(
              `SELECT count(*)::int AS sessions FROM records WHERE kind = 'session' AND ${selection.inProject}`,
              selection.project,
            );
      const result: Replay = {
        postmortem,
        get json() {
          return JSON.stringify(postmortem);
        },
        warnings: postmortem.warnings,
        subject: one?.subject ?? (project === undefined ? { kind: "everything" } : { kind: "project", project }),
        harnesses: (yield* Installation).adapters,
        ...(one && withPage && { page: one.subjectPage() }),
        ...(one && request.withStayWork && { stayWork: one.stayWork() }),
        context: {
          places: [server.name],
          sessionsOutsideWindow: one ? 1 : sessions,
          sessionsElsewhere: 0,
          goneProjects: [],
        },
      };
      return result;
    }),
  );
