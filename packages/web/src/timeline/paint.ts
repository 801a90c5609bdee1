// Paints the part of a timeline that is in view. Its work is bounded by the pixels, not by the length of the story.
import { printable } from "@escouade/engine/core";
import { dayAndMonth, lasting, minuteOf, secondOf } from "../words.ts";
import { type Axis, isWait, ticksOf } from "./axis.ts";
import type { Palette } from "./palette.ts";
import { type Band, countUpTo, type Story, spendAt } from "./story.ts";

export const HEIGHTS = { axis: 26, bands: 34, spend: 50, row: 26 };
const TICK_GAP = 104;
const BAND_COLOURS = {
  plain: ["accent-wash", "accent", "text"],
  outside: ["sunken", "faint", "faint"],
  rework: ["warn-wash", "rework", "warn"],
  over: ["bad-wash", "bad", "bad"],
} as const;

/** What is in view, in pixels. `fullWidth` is that of the whole story at this zoom. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly fullWidth: number;
  readonly left: number;
  readonly top: number;
}

type Timed = Band | readonly [from: number, to: number, ...rest: unknown[]];
const startOf = (item: Timed): number => ("from" in item ? item.from : item[0]);
const endOf = (item: Timed): number => ("to" in item ? item.to : item[1]);

/** Where each part starts. All but the rows stay in place when the rows scroll. */
export function topsOf({ bands, spend }: Story) {
  const spendTop = HEIGHTS.axis + (bands.length > 0 ? HEIGHTS.bands : 0);
  return { bands: HEIGHTS.axis, spend: spendTop, rows: spendTop + (spend.length > 0 ? HEIGHTS.spend : 0) };
}

export function rowsInView(story: Story, { top, height }: Frame) {
  const first = Math.floor(top / HEIGHTS.row);
  const rowsTop = topsOf(story).rows;
  return story.rows
    .slice(first, Math.ceil((top + height - rowsTop) / HEIGHTS.row))
    .map((row, index) => ({ row, y: rowsTop + (first + index) * HEIGHTS.row - top }));
}

export function paint(
  pen: CanvasRenderingContext2D,
  story: Story,
  axis: Axis,
  frame: Frame,
  { colours, fills, font }: Palette,
): void {
  const { width, height, fullWidth, left } = frame;
  const tops = topsOf(story);
  const xOf = (at: number): number => Math.round(axis.placeOf(at) * fullWidth - left);
  const instantAt = (x: number): number => axis.instantAt((left + x) / fullWidth);
  const box = (fill: string | CanvasPattern, x: number, y: number, across: number, down: number): void => {
    pen.fillStyle = fill;
    pen.fillRect(x, y, across, down);
  };
  const write = (text: string, colour: string, x: number, y: number): void => {
    pen.fillStyle = colour;
    pen.fillText(text, x, y);
  };
  const fits = (text: string, room: number): boolean => room > 8 && pen.measureText(text).width <= room;

  /** Of several items that fall on one pixel, only the last is visited. */
  function eachInView<Item extends Timed>(
    items: readonly Item[],
    draw: (item: Item, x: number, across: number) => void,
  ): void {
    for (let index = Math.max(0, countUpTo(items, startOf, instantAt(0)) - 1); ; ) {
      const item = items[index];
      const start = item === undefined ? Number.POSITIVE_INFINITY : xOf(startOf(item));
      if (item === undefined || start > width) return;
      const x = Math.max(-4, start);
      const end = Math.min(width + 4, xOf(endOf(item)));
      if (end >= 0) draw(item, x, Math.max(1, end - x));
      index = end > x ? index + 1 : Math.max(index + 1, countUpTo(items, startOf, instantAt(x + 1)) - 1);
    }
  }

  const { ticks, hasSeconds } = ticksOf(axis, [left / fullWidth, (left + width) / fullWidth], TICK_GAP / fullWidth);
  const paintGround = (down: number): void => {
    box(colours.panel, 0, 0, width, down);
    eachInView(axis.folds, (_, x, across) => {
      if (across > 2) box(colours.sunken, x, HEIGHTS.axis, across, down - HEIGHTS.axis);
    });
    for (const tick of ticks) box(colours.line, xOf(tick), HEIGHTS.axis - 5, 1, down - HEIGHTS.axis + 5);
  };

  function paintRows(): void {
    for (const { row, y } of rowsInView(story, frame)) {
      if (!row.isSubagent) box(colours.line, 0, y, width, 1);
      eachInView(row.spans, ([, , kind], x, across) => {
        const thickness = isWait(kind) ? 6 : row.isSubagent ? 12 : 16;
        // A pattern needs some room, and is only noise without it.
        box(across < 4 ? colours[kind] : fills[kind], x, y + (HEIGHTS.row - thickness) / 2, across, thickness);
      });
    }
  }

  function paintBand({ tone, label }: Band, x: number, across: number): void {
    const [wash, edge, ink] = BAND_COLOURS[tone];
    const y = tops.bands + 5;
    const down = HEIGHTS.bands - 10;
    const inner = across > 4 ? across - 1 : across;
    box(colours[wash], x, y, inner, down);
    // Rework has its edge on top, so that it is not told by colour alone where no label fits.
    box(colours[edge], x, tone === "rework" || tone === "over" ? y : y + down - 2, inner, 2);
    if (across < 16) return;
    const name = `${printable(label)}${tone === "over" ? " !" : ""}`;
    const letters = Math.floor(across / 7) - 2;
    const text = [name, ...(letters > 2 ? [`${name.slice(0, letters)}…`] : [])].find((one) => fits(one, across - 7));
    if (text) write(text, colours[ink], Math.max(x, 0) + 4, y + down / 2 + 0.5);
  }

  function paintSpend(): void {
    const floor = tops.rows - 1;
    const total = story.spend.at(-1)?.[1] || 1;
    const all = new Path2D(`M-2,${floor}`);
    const rework = new Path2D(`M-2,${floor}`);
    for (let x = -2; x <= width + 2; x += 2) {
      const [, usd, reworkUsd] = spendAt(story, instantAt(x + 2));
      all.lineTo(x, floor - ((HEIGHTS.spend - 9) * usd) / total);
      rework.lineTo(x, floor - ((HEIGHTS.spend - 9) * reworkUsd) / total);
    }
    const area = (path: Path2D, wash: string, edge: string, dashes: number[]): void => {
      path.lineTo(width + 4, floor);
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [wash, edge, 1.25];
      pen.fill(path);
      pen.setLineDash(dashes);
      pen.stroke(path);
    };
    area(all, colours["accent-wash"], colours.accent, []);
    if (story.spend.at(-1)?.[2]) area(rework, colours["warn-wash"], colours.rework, [4, 2]);
  }

  function paintAxis(): void {
    const taken: [number, number][] = [];
    eachInView(axis.folds, ([from, to], x, across) => {
      const text = lasting(to - from);
      if (!fits(text, across + 6)) return;
      const room = pen.measureText(text).width;
      const start = x + (across - room) / 2;
      pen.font = `italic 11px ${font}`;
      write(text, colours.faint, start, HEIGHTS.axis / 2);
      pen.font = `11px ${font}`;
      taken.push([start, start + room]);
    });
    let lastDay = "";
    for (const tick of ticks) {
      const day = dayAndMonth(tick);
      const x = xOf(tick) + 4;
      const text = `${day === lastDay ? "" : `${day} `}${hasSeconds ? secondOf(tick) : minuteOf(tick)}`;
      const end = x + pen.measureText(text).width;
      if (end > width || taken.some(([from, to]) => from < end + 6 && to > x)) continue;
      write(text, colours[day === lastDay ? "faint" : "text"], x, HEIGHTS.axis / 2);
      lastDay = day;
    }
    box(colours.line, 0, HEIGHTS.axis, width, 1);
    box(colours.line, 0, tops.rows, width, 1);
  }

  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.textBaseline = "middle";
  paintGround(height);
  paintRows();
  paintGround(tops.rows);
  pen.font = `500 12px ${font}`;
  eachInView(story.bands, paintBand);
  if (story.spend.length > 0) paintSpend();
  pen.font = `11px ${font}`;
  paintAxis();
}
