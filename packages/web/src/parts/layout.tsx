import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { type Asked, refresh } from "../server.ts";
import { Empty, Link, type Parent, Prose, type Tone } from "./text.tsx";

interface HeadingProps extends Parent {
  readonly title: string;
  /** The views above this one. */
  readonly trail?: readonly (readonly [name: string, link: string | null])[];
  readonly about?: string | null;
  readonly lede?: string | null;
}

export function Heading({ title, trail = [], about, lede, children }: HeadingProps) {
  useEffect(() => void (document.title = `${title} · Escouade`), [title]);
  return (
    <div class="heading">
      {trail.length > 0 && (
        <nav aria-label="Breadcrumb">
          {trail.map(([name, link]) => (
            <Link to={link}>{name}</Link>
          ))}
        </nav>
      )}
      <h1>{title}</h1>
      {children}
      {about && <p>{about}</p>}
      {lede && <p class="lede">{lede}</p>}
    </div>
  );
}

export interface Figure {
  readonly name: string;
  readonly value: string | number;
  readonly about?: string;
  readonly tone?: Tone | false;
}

export const Figures = ({ of }: { of: readonly (Figure | false)[] }) => (
  <dl class="figures">
    {of.map(
      (figure) =>
        figure && (
          <div class={figure.tone || undefined}>
            <dt>{figure.name}</dt>
            <dd>
              <b>{figure.value}</b> <small>{figure.about}</small>
            </dd>
          </div>
        ),
    )}
  </dl>
);

export const Panel = ({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }) => (
  <section class="panel" aria-label={title}>
    <header>
      <h2>{title}</h2>
      {aside && <div class="aside">{aside}</div>}
    </header>
    {children}
  </section>
);

export const Columns = ({ children }: Parent) => <div class="columns">{children}</div>;
export const Stack = ({ children }: Parent) => <div class="stack">{children}</div>;

export const Notes = ({ lines }: { lines: readonly string[] }) =>
  lines.length > 0 && (
    <ul class="notes">
      {lines.map((line) => (
        <li>
          <Prose text={line} />
        </li>
      ))}
    </ul>
  );

/** What stands in for a document that has not come. */
export const Awaited = ({ asked: { error } }: { asked: Asked<unknown> }) =>
  error === null ? (
    <div class="loading" role="status">
      <span class="unseen">Loading</span>
      <i />
      <i />
      <i />
    </div>
  ) : (
    <div class="failure" role="alert">
      <Empty title="This could not be shown">
        <Prose text={error} />
      </Empty>
      <button type="button" onClick={refresh}>
        Try again
      </button>
      <a href="#/">See all projects</a>
    </div>
  );
