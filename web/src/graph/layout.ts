// Where a graph's boxes and arrows go.
import { type EdgeLabel, Graph, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

export const BOX = { width: 190, height: 52 };

const LABEL = { characterWidth: 6.5, padding: 16, mostWidth: 170, height: 22 };
const LOOP_HALF_WIDTH = 16;

/** Top to bottom, or left to right. */
export type Direction = "TB" | "LR";

export interface Shape {
  direction: Direction;
  boxes: string[];
  arrows: { from: string; to: string; label: string }[];
}

export interface Route {
  /** An SVG path. */
  path: string;
  labelAt: Point;
  labelWidth: number;
}

export interface Arrangement {
  /** Each box's top left corner, in the order given. */
  corners: Point[];
  routes: Route[];
}

function widthOf(label: string): number {
  if (label === "") return 0;
  return Math.min(LABEL.mostWidth, label.length * LABEL.characterWidth + LABEL.padding);
}

const spelled = ({ x, y }: Point): string => `${x},${y}`;

/** A Catmull-Rom spline, which passes through every point, and so under the label. */
function curveThrough(points: Point[]): string {
  const segments = points.map((end, index) => {
    const start = points[index - 1];
    if (!start) return `M${spelled(end)}`;
    const before = points[index - 2] ?? start;
    const after = points[index + 1] ?? end;
    const leaving = { x: start.x + (end.x - before.x) / 8, y: start.y + (end.y - before.y) / 8 };
    const arriving = { x: end.x - (after.x - start.x) / 8, y: end.y - (after.y - start.y) / 8 };
    return `C${[leaving, arriving, end].map(spelled).join(" ")}`;
  });
  return segments.join("");
}

/** Dagre leaves room for a loop's label beside the box, but its points do not touch the box. */
function loop(centre: Point, labelAt: Point, direction: Direction): string {
  const [out, along, reach] =
    direction === "TB" ? (["x", "y", BOX.width] as const) : (["y", "x", BOX.height] as const);
  const side = centre[out] + (Math.sign(labelAt[out] - centre[out]) * reach) / 2;
  const far = side + ((labelAt[out] - side) * 4) / 3;
  const at = (distance: number, offset: number): string =>
    spelled({ ...centre, [out]: distance, [along]: centre[along] + offset * LOOP_HALF_WIDTH });
  return `M${at(side, -1)}C${at(far, -2)} ${at(far, 2)} ${at(side, 1)}`;
}

/** Every arrow must join two of the boxes. */
export function arrange({ direction, boxes, arrows }: Shape): Arrangement {
  const graph = new Graph<object, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 24, ranksep: direction === "TB" ? 48 : 56 });
  // Dagre keeps ids as keys of plain objects, which a name such as `constructor` would upset.
  const keys = new Map(boxes.map((id, index) => [id, `box${index}`]));
  const keyOf = (id: string): string => keys.get(id) ?? "";
  const edges = arrows.map(({ from, to, label }, index) => {
    const edge = { v: keyOf(from), w: keyOf(to), name: `arrow${index}` };
    return { edge, width: widthOf(label) };
  });
  for (const id of boxes) graph.setNode(keyOf(id), { ...BOX });
  for (const { edge, width } of edges) {
    graph.setEdge(edge, { width, height: LABEL.height, labelpos: "c" });
  }
  layout(graph);

  const placeOf = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y });
  return {
    corners: boxes
      .map((id) => placeOf(graph.node(keyOf(id))))
      .map(({ x, y }) => ({ x: x - BOX.width / 2, y: y - BOX.height / 2 })),
    routes: edges.map(({ edge, width }) => {
      const labelAt = placeOf(graph.edge(edge));
      const path =
        edge.v === edge.w
          ? loop(placeOf(graph.node(edge.v)), labelAt, direction)
          : curveThrough(graph.edge(edge).points ?? []);
      return { path, labelAt, labelWidth: width };
    }),
  };
}
