import { Graph as Drawing, layout } from '@dagrejs/dagre';
import { Graph } from '../../../dags/graph.js';

export const NODE_HEIGHT = 30;
const GAP = { layers: 44, nodes: 14, margin: 12 };
/** dagre makes a node of each layer that an edge crosses, and its time grows faster than their number. */
const FOR_DAGRE = { nodes: 80, crossings: 250 };
/** As many as show without scrolling. */
const ROWS = 15;

export interface Position {
  x: number;
  y: number;
}

/** Nodes are their positions in the list. */
export interface Shape {
  widths: number[];
  edges: [from: number, to: number][];
}

export interface Layout {
  width: number;
  height: number;
  boxes: (Position & { width: number })[];
  /** For each edge, an SVG path. */
  paths: string[];
}

interface Placed {
  centres: Position[];
  bendsOf?: (from: number, to: number) => Position[];
}

export function layOut(shape: Shape): Layout {
  const { centres, bendsOf } = place(shape);
  const boxes = centres.map(({ x, y }, node) => ({ x, y, width: shape.widths[node]! }));
  const bends = shape.edges.map(([from, to]) => bendsOf?.(from, to) ?? []);
  const paths = shape.edges.map(([from, to], edge) => {
    const [start, end] = [boxes[from]!, boxes[to]!];
    const side = end.x > start.x ? 1 : -1;
    // An edge that runs backwards lies a little lower, clear of its opposite.
    const drop = side < 0 ? 7 : 0;
    const first = { x: start.x + (side * start.width) / 2, y: start.y + drop };
    return curve([first, ...bends[edge]!, { x: end.x - (side * end.width) / 2, y: end.y + drop }]);
  });
  return {
    width: boxes.reduce((most, { x, width }) => Math.max(most, x + width / 2), 0) + GAP.margin,
    height: [...boxes, ...bends.flat()].reduce((most, { y }) => Math.max(most, y), 0) + NODE_HEIGHT / 2 + GAP.margin,
    boxes,
    paths,
  };
}

export function graphOf({ widths, edges }: Shape): Graph {
  const needs = widths.map((): number[] => []);
  for (const [from, to] of edges) needs[to]!.push(from);
  return new Graph(needs);
}

function place({ widths, edges }: Shape): Placed {
  const graph = graphOf({ widths, edges });
  const span = ([from, to]: [number, number]): number => graph.layerOf[to]! - graph.layerOf[from]!;
  const crossed = edges.reduce((sum, edge) => sum + Math.max(1, span(edge)), 0);
  const isRouted = crossed <= FOR_DAGRE.crossings;
  const given = isRouted ? edges : edges.filter((edge) => span(edge) === 1);
  if (widths.length > FOR_DAGRE.nodes || given.length > FOR_DAGRE.crossings) return inColumns(graph, widths);
  return byDagre({ widths, edges: given });
}

function byDagre({ widths, edges }: Shape): Placed {
  const drawing = new Drawing();
  const { layers, nodes, margin } = GAP;
  drawing.setGraph({
    rankdir: 'LR',
    ranksep: layers,
    nodesep: nodes,
    edgesep: nodes,
    marginx: margin,
    marginy: margin,
  });
  for (const [node, width] of widths.entries()) drawing.setNode(`${node}`, { width, height: NODE_HEIGHT });
  for (const [from, to] of edges) if (from !== to) drawing.setEdge(`${from}`, `${to}`, {});
  layout(drawing);
  return {
    centres: widths.map((_, node) => drawing.node(`${node}`) as Position),
    // Every other point lies in a layer that the edge crosses.
    bendsOf: (from, to) =>
      ((drawing.edge(`${from}`, `${to}`) as { points: Position[] } | undefined)?.points ?? [])
        .slice(1, -1)
        .filter((_, index) => index % 2 === 1),
  };
}

/** dagre spreads a large graph so thin that a screenful is mostly blank. This packs each layer into columns. */
function inColumns(graph: Graph, widths: number[]): Placed {
  const centres = new Array<Position>(widths.length);
  const rows = Math.max(ROWS, Math.ceil(Math.sqrt(widths.length) / 2));
  const sizes = graph.layers.map((layer) => layer.flatMap(({ units }) => units).length);
  const tallest = sizes.reduce((most, size) => Math.max(most, Math.min(rows, size)), 0);
  let left = GAP.margin;
  for (const layer of graph.layers) {
    const nodes = layer
      .map(({ units, needs }) => ({ units, y: needs.reduce((sum, need) => sum + centres[need]!.y / needs.length, 0) }))
      .sort((a, b) => a.y - b.y)
      .flatMap(({ units }) => units);
    const width = nodes.reduce((most, node) => Math.max(most, widths[node]!), 0);
    const columns = Math.ceil(nodes.length / rows);
    const firstRow = (tallest - Math.ceil(nodes.length / columns)) / 2;
    for (const [index, node] of nodes.entries()) {
      const row = firstRow + Math.floor(index / columns);
      centres[node] = {
        x: left + (index % columns) * (width + GAP.nodes) + width / 2,
        y: GAP.margin + NODE_HEIGHT / 2 + row * (NODE_HEIGHT + GAP.nodes),
      };
    }
    left += columns * (width + GAP.nodes) + GAP.layers;
  }
  return { centres };
}

function curve(points: Position[]): string {
  const steps = points.slice(1).map(({ x, y }, index) => {
    const before = points[index]!;
    const middle = (before.x + x) / 2;
    return `C${middle} ${before.y} ${middle} ${y} ${x} ${y}`;
  });
  return `M${points[0]!.x} ${points[0]!.y}${steps.join('')}`;
}
