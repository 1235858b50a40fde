// Where each slice and each arrow of the picture goes.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Slice } from "../src/plan-protocol";

export interface Size {
  width: number;
  height: number;
}

/** A dependency, between the indexes of two slices. */
export interface Arrow {
  from: number;
  to: number;
  isInCycle: boolean;
}

export interface Layout extends Size {
  /** The centre of each slice. */
  centres: Point[];
  routes: { arrow: Arrow; path: string; middle: Point }[];
}

/** A plan of more slices than this never fits from left to right. */
const MAX_SLICES_SIDEWAYS = 12;

/** A slice that depends on itself gets no arrow, and its card says so. */
export function arrowsOf(slices: Slice[]): Arrow[] {
  return slices.flatMap((slice, to) =>
    slice.depends_on
      .map((id) => ({ from: slices.findIndex((it) => it.id === id), to, isInCycle: id === slice.cycle_through }))
      .filter(({ from }) => from >= 0 && from !== to),
  );
}

/** Many plans name the first slice in every other. Those arrows would bury the rest, and take seconds to lay out. */
export function withoutImplied(arrows: Arrow[]): Arrow[] {
  const leaving = new Map<number, Set<Arrow>>();
  for (const arrow of arrows) {
    leaving.set(arrow.from, (leaving.get(arrow.from) ?? new Set<Arrow>()).add(arrow));
  }
  const kept = [];
  for (const arrow of arrows) {
    const reached = new Set([arrow.from]);
    for (const slice of reached) {
      for (const other of leaving.get(slice) ?? []) {
        if (other !== arrow && !other.isInCycle) {
          reached.add(other.to);
        }
      }
    }
    if (reached.has(arrow.to) && !arrow.isInCycle) {
      leaving.get(arrow.from)?.delete(arrow);
    } else {
      kept.push(arrow);
    }
  }
  return kept;
}

/** From left to right if that takes no more than the `room` in pixels, and otherwise downwards. */
export function arrange(sizes: Size[], arrows: Arrow[], room: number): Layout {
  const sideways = sizes.length <= MAX_SLICES_SIDEWAYS ? arrangeIn("LR", sizes, arrows) : undefined;
  return sideways && sideways.width <= room ? sideways : arrangeIn("TB", sizes, arrows);
}

function arrangeIn(rankdir: "LR" | "TB", sizes: Size[], arrows: Arrow[]): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const whole: GraphLabel = { rankdir, nodesep: 18, ranksep: 44, edgesep: 12, marginx: 16, marginy: 16 };
  graph.setGraph(whole);
  const nodes = sizes.map((size): NodeLabel => ({ ...size }));
  nodes.forEach((node, index) => graph.setNode(String(index), node));
  const edges = arrows.map((arrow) => {
    const edge: EdgeLabel = arrow.isInCycle ? { width: 40, height: 16, labelpos: "c" } : {};
    graph.setEdge(String(arrow.from), String(arrow.to), edge);
    return { arrow, edge };
  });
  // It writes the places into the objects that it was given.
  layout(graph);
  const point = ({ x = 0, y = 0 }: Partial<Point>) => ({ x, y });
  const router = new Router(nodes, rankdir === "LR");
  return {
    width: whole.width ?? 0,
    height: whole.height ?? 0,
    centres: nodes.map(point),
    routes: edges.map(({ arrow, edge }) => ({
      arrow,
      path: router.path(arrow, edge.points ?? []),
      middle: point(edge),
    })),
  };
}

/** The library aims an arrow at a card's centre, and so behind its neighbours. This bends it only between the rows. */
class Router {
  private readonly boxes: (Point & { reach: number })[];
  /** How far the tallest card of each row reaches from the row's middle. */
  private readonly rows = new Map<number, number>();

  /** A layout that runs `sideways` is turned, so that `y` always goes with the arrows. */
  constructor(
    nodes: NodeLabel[],
    private readonly sideways: boolean,
  ) {
    this.boxes = nodes.map((node) => ({ ...this.turned(node), reach: (sideways ? node.width : node.height) / 2 }));
    for (const { y, reach } of this.boxes) {
      this.rows.set(y, Math.max(reach, this.rows.get(y) ?? 0));
    }
  }

  path(arrow: Arrow, points: Point[]): string {
    const [from, to] = [this.boxes[arrow.from], this.boxes[arrow.to]];
    if (!from || !to || to.y <= from.y) {
      return curveThrough(points);
    }
    const at = (x: number, y: number) => (this.sideways ? `${y} ${x}` : `${x} ${y}`);
    const crossings = points.slice(1, -1).map((point) => this.turned(point));
    let path = `M ${at(from.x, from.y + from.reach)}`;
    let last: Point = from;
    for (const next of [...crossings.filter(({ y }) => this.rows.has(y)), to]) {
      const top = last.y + (this.rows.get(last.y) ?? 0);
      // The arrow's head needs a straight end.
      const bottom = next.y - (this.rows.get(next.y) ?? 0) - 8;
      const middle = (top + bottom) / 2;
      path += ` L ${at(last.x, top)} C ${at(last.x, middle)} ${at(next.x, middle)} ${at(next.x, bottom)}`;
      last = next;
    }
    return `${path} L ${at(to.x, to.y - to.reach)}`;
  }

  private turned({ x = 0, y = 0 }: Partial<Point>): Point {
    return this.sideways ? { x: y, y: x } : { x, y };
  }
}

/** An SVG path from the first point to the last, with each corner rounded off. */
function curveThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) {
      return `${index === 0 ? "M" : "L"} ${x} ${y}`;
    }
    return `Q ${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join(" ");
}
