import { useErrorBoundary, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { boot, isOffline } from "./boot.ts";
import { Notices } from "./parts/actions.tsx";
import { Empty, Link, Prose, Tag } from "./parts/text.tsx";
import { linkTo, type Route, useRoute } from "./route.ts";
import { BoardProvider, type Connection, NO_TOKEN, reasonOf, useStream } from "./server.ts";
import { ThemeContext, useTheme } from "./theme.ts";
import { ProjectView } from "./views/project.tsx";
import { ProjectsView } from "./views/projects.tsx";
import { ServedSubject, SubjectView } from "./views/subject.tsx";
import { WorkflowView } from "./views/workflow.tsx";

const CONNECTIONS: Readonly<Record<Connection, { word: string; trouble?: string }>> = {
  opening: { word: "Connecting" },
  live: { word: "Live" },
  lost: {
    word: "Disconnected",
    trouble: "The connection is lost, so this may be out of date. It comes back by itself once `escouade ui` answers.",
  },
  refused: { word: "Signed out", trouble: NO_TOKEN },
};

function View({ route }: { route: Route }) {
  const [failure] = useErrorBoundary();
  const [kind, id, part, workflow] = route.path;
  if (failure) return <Empty title="This view could not be drawn">{reasonOf(failure)}</Empty>;
  if (boot.saved) return <SubjectView page={boot.saved} route={route} />;
  if (kind === undefined) return <ProjectsView />;
  if (kind === "work" && id) return <ServedSubject id={id} route={route} />;
  if (kind === "project" && id && part === undefined) return <ProjectView id={id} />;
  if (kind === "project" && id && part === "workflow" && workflow) return <WorkflowView project={id} id={workflow} />;
  return (
    <Empty title="There is no such page">
      <Link to={linkTo.projects()}>See all projects</Link>
    </Empty>
  );
}

export function App() {
  const route = useRoute();
  const { connection, board } = useStream();
  const [theme, toggleTheme] = useTheme();
  const main = useRef<HTMLElement>(null);
  const place = JSON.stringify(route.path);
  const firstPlace = useRef<string | null>(place);
  // The element is reused, so that a new board draws again only what reads it.
  const view = useMemo(() => <View key={place} route={route} />, [route]);
  useLayoutEffect(() => {
    if (firstPlace.current === place) return;
    firstPlace.current = null;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  const waiting = board?.agents.filter(({ needsPerson }) => needsPerson).length ?? 0;
  const { word, trouble } = CONNECTIONS[connection];

  return (
    <ThemeContext.Provider value={theme}>
      <header class="top">
        <div class="bar">
          <span class="brand">
            <svg viewBox="0 0 20 20" aria-hidden="true">
              <path d="M3 5h9M7 10h10M3 15h7" />
            </svg>
            <Link to={linkTo.projects()}>Escouade</Link>
          </span>
          {boot.isDemo && <Tag tone="note">Scripted demo</Tag>}
          {boot.isEveryone && <Tag tone="note">Everyone</Tag>}
          <span class="grow" />
          {waiting > 0 && (
            <Link to={linkTo.projects()}>
              <Tag tone="warn">
                {waiting} {waiting === 1 ? "needs" : "need"} you
              </Tag>
            </Link>
          )}
          <span class={`connection ${isOffline ? "" : connection}`}>{isOffline ? "Saved post-mortem" : word}</span>
          <button type="button" class="quiet" onClick={toggleTheme}>
            <span aria-hidden="true">◐ </span>
            {theme === "dark" ? "Light" : "Dark"}
            <span class="unseen"> theme</span>
          </button>
        </div>
        {trouble && (
          <p class="trouble" role="alert">
            <Prose text={trouble} />
          </p>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        <BoardProvider value={board}>{view}</BoardProvider>
      </main>
      <footer>
        Escouade {boot.version}. Dollars are list prices, not a subscriber's bill.
        {boot.isDemo && " The demo's agents and models are scripted."}
      </footer>
      <Notices />
    </ThemeContext.Provider>
  );
}
