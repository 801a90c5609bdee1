// Where the page is, as the URL's hash says: `#/project/ID`, `#/project/ID/workflow/ID` or `#/work/ID?at=INSTANT`.
import { useEffect, useState } from "preact/hooks";
import { isOffline } from "./boot.ts";

export interface Route {
  readonly path: readonly string[];
  readonly at: number | null;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function currentRoute(): Route {
  const [path = "", query] = location.hash.slice(1).split("?");
  const at = Date.parse(new URLSearchParams(query).get("at") ?? "");
  return { path: path.split("/").filter(Boolean).map(decoded), at: Number.isNaN(at) ? null : at };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

const hashOf = (path: readonly string[], at: number | null = null): string =>
  `#/${path.map(encodeURIComponent).join("/")}${at === null ? "" : `?at=${new Date(at).toISOString()}`}`;

const served = (hash: string): string | null => (isOffline ? null : hash);

/** A link is null if it would lead out of a saved page. */
export const linkTo = {
  projects: () => served(hashOf([])),
  project: (id: string) => served(hashOf(["project", id])),
  workflow: (project: string, id: string) => served(hashOf(["project", project, "workflow", id])),
  work: (id: string | null | undefined, at: number | null = null) => (id ? served(hashOf(["work", id], at)) : null),
  instant: (at: number | null) => hashOf(currentRoute().path, at),
};
