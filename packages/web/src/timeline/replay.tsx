// The timeline, with the slider that replays it. The instant is kept in the URL.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Panel } from "../parts/layout.tsx";
import { TimeLegend } from "../parts/time.tsx";
import { linkTo, type Route } from "../route.ts";
import { instantOf } from "../words.ts";
import { axisOf, longWaitsOf } from "./axis.ts";
import { Instant } from "./instant.tsx";
import { Lanes } from "./lanes.tsx";
import type { Story } from "./story.ts";

const NOTCHES = 1000;
/** How long the playhead takes to cross what is in view. */
const CROSSING_MS = 20_000;
/** Browsers lay out nothing wider than some millions of pixels. */
const MAX_ZOOM = 4096;
/** Browsers refuse a URL that changes at every frame. */
const URL_DELAY_MS = 150;

const ICONS = {
  play: "M4 2.5v11l9.5-5.5z",
  pause: "M3.5 2.5h3.2v11H3.5zM9.3 2.5h3.2v11H9.3z",
  previous: "M3 3h2v10H3zM13 3v10L6 8z",
  next: "M11 3h2v10h-2zM3 3v10l7-5z",
  out: "M3 7.2h10v1.6H3z",
  in: "M3 7.2h10v1.6H3zM7.2 3h1.6v10H7.2z",
};

function Control({ name, icon, onClick }: { name: string; icon: keyof typeof ICONS; onClick: () => void }) {
  return (
    <button
      type="button"
      class={`icon ${icon === "play" || icon === "pause" ? "primary" : ""}`}
      aria-label={name}
      title={name}
      onClick={onClick}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}

export function Replay({ story, route }: { story: Story; route: Route }) {
  // Null stands for the story's end, which moves while the work goes on.
  const [chosen, setChosen] = useState(route.at);
  const [isPlaying, setPlaying] = useState(false);
  const [isFolded, setFolded] = useState(true);
  const [zoom, setZoom] = useState(1);
  const box = useRef<HTMLDivElement>(null);
  const waits = useMemo(() => longWaitsOf(story), [story]);
  const axis = useMemo(() => axisOf(story, isFolded ? waits : []), [story, isFolded]);
  const legend = useMemo(() => <TimeLegend kinds={story.kinds} />, [story]);
  const at = Math.min(story.to, Math.max(story.from, chosen ?? story.to));
  const place = axis.placeOf(at);

  const seek = (instant: number | null): void => {
    setPlaying(false);
    setChosen(instant);
  };
  const firstRoute = useRef(route);
  useEffect(() => {
    if (route === firstRoute.current) return;
    seek(route.at);
    if (route.at !== null) box.current?.scrollIntoView({ block: "nearest" });
  }, [route]);
  useEffect(() => {
    if (isPlaying) return undefined;
    const from = location.hash;
    const to = linkTo.instant(chosen);
    const timer = setTimeout(() => location.hash === from && history.replaceState(null, "", to), URL_DELAY_MS);
    return () => clearTimeout(timer);
  }, [chosen, isPlaying]);
  useEffect(() => {
    if (!isPlaying) return undefined;
    const start = at === story.to ? 0 : place;
    const startedAt = performance.now();
    let request = requestAnimationFrame(function advance(now) {
      const reached = start + Math.max(0, now - startedAt) / (CROSSING_MS * zoom);
      if (reached >= 1) return seek(null);
      setChosen(axis.instantAt(reached));
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying, axis, zoom]);

  const seekPlace = (to: number): void => seek(to >= 1 ? null : axis.instantAt(to));
  const zoomBy = (factor: number): void => setZoom((old) => Math.max(1, Math.min(MAX_ZOOM, old * factor)));
  return (
    <div ref={box} class="replay">
      <Panel title="Timeline" aside={legend}>
        <Lanes
          story={story}
          axis={axis}
          zoom={zoom}
          place={chosen === null ? null : place}
          onSeek={seekPlace}
          onZoom={zoomBy}
        />
        <div class="controls">
          <span class="buttons">
            <Control
              name={isPlaying ? "Pause" : "Play"}
              icon={isPlaying ? "pause" : "play"}
              onClick={() => setPlaying(!isPlaying)}
            />
            <Control
              name="Previous event"
              icon="previous"
              onClick={() => seek(story.log.findLast((entry) => entry.at < at)?.at ?? story.from)}
            />
            <Control
              name="Next event"
              icon="next"
              onClick={() => seek(story.log.find((entry) => entry.at > at)?.at ?? null)}
            />
          </span>
          <time>{instantOf(at)}</time>
          <input
            type="range"
            aria-label="Instant"
            aria-valuetext={instantOf(at)}
            max={NOTCHES}
            value={Math.round(place * NOTCHES)}
            onInput={({ currentTarget }) => seekPlace(currentTarget.valueAsNumber / NOTCHES)}
          />
          {waits.length > 0 && (
            <label>
              <input type="checkbox" checked={isFolded} onChange={() => setFolded(!isFolded)} /> Fold long waits
            </label>
          )}
          <span class="buttons">
            <Control name="Zoom out" icon="out" onClick={() => zoomBy(1 / 2)} />
            <small class="zoom">×{Math.round(zoom)}</small>
            <Control name="Zoom in" icon="in" onClick={() => zoomBy(2)} />
          </span>
        </div>
        <Instant story={story} at={at} />
      </Panel>
    </div>
  );
}
