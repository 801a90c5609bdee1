import { Graph, layout } from "@dagrejs/dagre";
import type { WorkflowPage } from "@escouade/engine/core";

export type Way = WorkflowPage["ways"][number];

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface Drawing {
  readonly width: number;
  readonly height: number;
  /** The centre of each step, in the order of the steps. */
  readonly steps: readonly Point[];
  readonly ways: readonly { readonly way: Way; readonly path: string; readonly label: Point }[];
}

export const STEP = { width: 164, height: 92 };
const RETURN_LABEL = { width: 190, height: 40, labelpos: "c" } as const;
const ONWARD_LABEL = { width: 26, height: 16, labelpos: "c" } as const;
const MARGIN = 20;
const CHANNEL = 48;
const CORNER = 12;

/** A line through some points, with its corners rounded. */
function rounded(points: readonly Point[]): string {
  const towards = (from: Point, to: Point): string => {
    const share = Math.min(0.5, CORNER / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
    return `${from.x + (to.x - from.x) * share},${from.y + (to.y - from.y) * share}`;
  };
  return points
    .map((point, index) => {
      const before = points[index - 1];
      const after = points[index + 1];
      const here = `${point.x},${point.y}`;
      if (!before) return `M${here}`;
      return after ? `L${towards(point, before)}Q${here} ${towards(point, after)}` : `L${here}`;
    })
    .join("");
}

function layered(names: readonly string[], ways: readonly Way[]): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 24, ranksep: 34, marginx: MARGIN, marginy: MARGIN });
  // The ids are numbers, since a step can have any name.
  const idOf = (name: string): string => `n${names.indexOf(name)}`;
  for (const name of names) graph.setNode(idOf(name), { ...STEP });
  const edges = ways.map((way, index) => ({ way, edge: { v: idOf(way.from), w: idOf(way.to), name: `e${index}` } }));
  for (const { way, edge } of edges) graph.setEdge(edge, { ...(way.back ? RETURN_LABEL : ONWARD_LABEL) });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    steps: names.map((name) => graph.node(idOf(name))),
    ways: edges.map(({ way, edge }) => {
      const { points, x, y } = graph.edge(edge);
      return { way, path: rounded(points), label: { x, y } };
    }),
  };
}

/** Steps that follow one another stay in a line, and what leaps or goes back passes under them, the shortest nearest. */
function withChannels(line: Drawing, names: readonly string[], ways: readonly Way[]): Drawing {
  const centre = (name: string): Point => line.steps[names.indexOf(name)] ?? { x: 0, y: 0 };
  const reach = ({ from, to }: Way): number => Math.abs(centre(from).x - centre(to).x);
  const taken: { left: number; right: number; level: number }[] = [];
  const below = ways
    .toSorted((one, other) => reach(one) - reach(other))
    .map((way) => {
      const from = centre(way.from);
      const to = centre(way.to);
      const left = Math.min(from.x, to.x) - 1;
      const right = Math.max(from.x, to.x) + 1;
      const level =
        1 + Math.max(0, ...taken.filter((one) => one.left < right && one.right > left).map((one) => one.level));
      taken.push({ left, right, level });
      const shift = way.from === way.to ? -60 : Math.sign(from.x - to.x) * Math.max(-70, 26 - 16 * level);
      const start = from.x - shift;
      const end = to.x + shift;
      const floor = from.y + STEP.height / 2;
      const y = line.height - MARGIN + level * CHANNEL - 6;
      const points = [
        { x: start, y: floor },
        { x: start, y },
        { x: end, y },
        { x: end, y: to.y + STEP.height / 2 },
      ];
      return { way, path: rounded(points), label: { x: (start + end) / 2, y } };
    });
  const levels = Math.max(0, ...taken.map(({ level }) => level));
  return { ...line, height: line.height + levels * CHANNEL + (levels > 0 ? 14 : 0), ways: [...line.ways, ...below] };
}

export function drawingOf(names: readonly string[], all: readonly Way[]): Drawing {
  const ways = all.filter(({ from, to }) => names.includes(from) && names.includes(to));
  const isNext = ({ from, to, back }: Way): boolean => !back && names.indexOf(to) === names.indexOf(from) + 1;
  const line = layered(names, ways.filter(isNext));
  const isLine = new Set(line.steps.map(({ x }) => x)).size === names.length;
  const others = ways.filter((way) => !isNext(way));
  return isLine ? withChannels(line, names, others) : layered(names, ways);
}
