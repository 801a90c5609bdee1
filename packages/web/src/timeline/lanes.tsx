// The lanes: a canvas that stays in view inside a box that scrolls. Moving the playhead paints nothing again.
import { dotted, usd } from "@escouade/engine/core";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ThemeContext } from "../theme.ts";
import { instantOf, lasting, TIME_NAMES } from "../words.ts";
import type { Axis } from "./axis.ts";
import { type Frame, HEIGHTS, paint, rowsInView, topsOf } from "./paint.ts";
import { type Palette, paletteOf } from "./palette.ts";
import { bandAt, type Story, spanAt, spendAt } from "./story.ts";

const MAX_HEIGHT = 440;
const px = (length: number): string => `${length}px`;

interface Props {
  readonly story: Story;
  readonly axis: Axis;
  readonly zoom: number;
  /** The playhead, from 0 to 1. Null at rest. */
  readonly place: number | null;
  readonly onSeek: (place: number) => void;
  readonly onZoom: (factor: number) => void;
}

function tooltipAt(story: Story, frame: Frame, at: number, y: number): string {
  const tops = topsOf(story);
  const band = bandAt(story, at);
  const [, spent, rework] = spendAt(story, at);
  if (y < tops.bands) return "";
  if (y < tops.spend) return band && at <= band.to ? dotted(band.label, band.about, lasting(band.to - band.from)) : "";
  if (y < tops.rows) return dotted(`${usd(spent)} so far`, rework > 0 && `${usd(rework)} rework`);
  const row = rowsInView(story, frame).findLast((one) => one.y <= y)?.row;
  const span = row && spanAt(row.spans, at);
  return span ? dotted(row.label, TIME_NAMES[span[2]], lasting(span[1] - span[0])) : "";
}

function Labels({ story, frame }: { story: Story; frame: Frame }) {
  const tops = topsOf(story);
  const total = story.spend.at(-1);
  return (
    <>
      {rowsInView(story, frame).map(({ row: { label, about, isSubagent }, y }) => (
        <div
          class={isSubagent ? "lane subagent" : "lane"}
          style={{ top: px(y), height: px(HEIGHTS.row) }}
          title={dotted(label, about)}
        >
          <span>{label}</span> <small>{about}</small>
        </div>
      ))}
      <div class="pinned" style={{ height: px(tops.rows + 1), paddingTop: px(HEIGHTS.axis) }}>
        {story.bands.length > 0 && <div style={{ height: px(HEIGHTS.bands) }}>{story.bandName}</div>}
        {total && (
          <div style={{ height: px(HEIGHTS.spend) }}>
            Spend <small>{usd(total[1])}</small>
          </div>
        )}
      </div>
    </>
  );
}

export function Lanes({ story, axis, zoom, place, onSeek, onZoom }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [view, setView] = useState({ outer: 0, left: 0, top: 0 });
  const [pointer, setPointer] = useState<{ x: number; y: number } | null>(null);
  const [palette, setPalette] = useState<Palette | null>(null);
  const theme = useContext(ThemeContext);

  const gutter = view.outer < 640 ? 104 : 188;
  const fullHeight = topsOf(story).rows + story.rows.length * HEIGHTS.row + 4;
  const width = Math.max(1, view.outer - gutter);
  const height = Math.min(MAX_HEIGHT, fullHeight);
  const frame = useMemo(() => ({ ...view, width, height, fullWidth: width * zoom }), [view, height, zoom]);
  const placeAt = (x: number): number => (frame.left + x) / frame.fullWidth;

  const measure = (): void => {
    const { clientWidth: outer = 0, scrollLeft: left = 0, scrollTop: top = 0 } = scroller.current ?? {};
    setView((old) => (old.outer === outer && old.left === left && old.top === top ? old : { outer, left, top }));
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, []);
  // This effect runs after the document has taken the theme.
  useEffect(() => setPalette(canvas.current && paletteOf(canvas.current)), [theme, devicePixelRatio]);
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d", { alpha: false });
    if (pen && palette) paint(pen, story, axis, frame, palette);
  }, [story, axis, frame, palette]);

  // A zoom keeps in place what is under the pointer, or else the playhead, or else the middle.
  const head = place === null ? null : place * frame.fullWidth - frame.left;
  const isHeadInView = head !== null && head >= 0 && head <= width;
  const anchor = useRef({ place: 0, x: 0 });
  const scrollTo = (left: number): void => {
    scroller.current?.scrollTo({ left });
    measure();
  };
  useLayoutEffect(() => scrollTo(anchor.current.place * frame.fullWidth - anchor.current.x), [zoom]);
  useLayoutEffect(() => {
    const x = pointer?.x ?? (isHeadInView ? head : width / 2);
    anchor.current = { place: placeAt(x), x };
  });
  useLayoutEffect(() => {
    if (place !== null && !isHeadInView) scrollTo(place * frame.fullWidth - width / 10);
  }, [place]);

  const labels = useMemo(() => <Labels story={story} frame={frame} />, [story, frame.top, height]);
  const pointed = pointer && axis.instantAt(placeAt(pointer.x));
  return (
    <div
      class="lanes"
      ref={scroller}
      tabIndex={0}
      role="group"
      aria-label="Lanes"
      style={{ maxHeight: px(MAX_HEIGHT + 16) }}
      onScroll={measure}
    >
      <div style={{ width: zoom > 1 ? px(gutter + frame.fullWidth) : "100%", height: px(fullHeight) }}>
        <div class="stage" style={{ width: px(view.outer), height: px(height) }}>
          <div class="labels" style={{ width: px(gutter) }}>
            {labels}
          </div>
          <div class="field">
            <canvas
              ref={canvas}
              class={palette ? undefined : "blank"}
              width={Math.round(width * devicePixelRatio)}
              height={Math.round(height * devicePixelRatio)}
              role="img"
              aria-label="What each agent was doing over time. The slider below tells it for any instant."
              onPointerDown={({ offsetX }) => onSeek(placeAt(offsetX))}
              onPointerMove={({ offsetX, offsetY, buttons, pointerType }) => {
                setPointer({ x: offsetX, y: offsetY });
                if (buttons === 1 && pointerType === "mouse") onSeek(placeAt(offsetX));
              }}
              onPointerLeave={() => setPointer(null)}
              onWheel={(event) => {
                if (!event.ctrlKey && !event.metaKey) return;
                event.preventDefault();
                onZoom(2 ** (-event.deltaY / 200));
              }}
            />
            {isHeadInView && (
              <i class="playhead" style={{ transform: `translateX(${Math.min(width - 2, Math.round(head))}px)` }} />
            )}
            {pointer && pointed !== null && (
              <div
                class={pointer.x > width / 2 ? "tip before" : "tip"}
                style={{ left: px(pointer.x), top: px(Math.min(pointer.y, height - 48)) }}
              >
                <small>{instantOf(pointed)}</small>
                {tooltipAt(story, frame, pointed, pointer.y)}
              </div>
            )}
          </div>
        </div>
      </div>
    </div>
  );
}
