import { graphOf, NODE_HEIGHT, type Layout, type Position, type Shape } from './graph-layout.js';

const GAP = { layers: 22, rows: 6, nodes: 10, margin: 6 };

/** One layer below another, within a given width. Names are wide and flat, so a deep graph takes far less room this way. */
export function layOutInRows(shape: Shape, room: number): Layout {
  const { widths, edges } = shape;
  const width = Math.max(room, ...widths.map((own) => own + 2 * GAP.margin));
  const centres = new Array<Position>(widths.length);
  let top = GAP.margin;
  for (const layer of graphOf(shape).layers) {
    const wishes = layer
      .flatMap(({ units, needs }) => {
        const x = needs.length > 0 ? needs.reduce((sum, need) => sum + centres[need]!.x, 0) / needs.length : width / 2;
        return units.map((node) => ({ node, x, width: widths[node]! }));
      })
      .sort((a, b) => a.x - b.x);
    for (const row of wrapped(wishes, width - 2 * GAP.margin)) {
      for (const { node, x } of spread(row, width)) centres[node] = { x, y: top + NODE_HEIGHT / 2 };
      top += NODE_HEIGHT + GAP.rows;
    }
    top += GAP.layers - GAP.rows;
  }
  return {
    width,
    height: top - GAP.layers + GAP.margin,
    boxes: centres.map((centre, node) => ({ ...centre, width: widths[node]! })),
    paths: edges.map(([from, to]) => curve(centres[from]!, centres[to]!)),
  };
}

/** A node, and where it would be right below its prerequisites. */
interface Wish {
  node: number;
  x: number;
  width: number;
}

function wrapped(wishes: Wish[], room: number): Wish[][] {
  const rows: Wish[][] = [];
  let used = Infinity;
  for (const wish of wishes) {
    if (used + wish.width > room) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1)!.push(wish);
    used += wish.width + GAP.nodes;
  }
  return rows;
}

/** Moves a row's nodes apart. The mean of pushing right and pushing left keeps siblings centred on their prerequisite. */
function spread(row: Wish[], width: number): Wish[] {
  const pushed = (wishes: Wish[], side: 1 | -1, from: number): Wish[] => {
    let edge = from;
    const moved = (side > 0 ? wishes : wishes.toReversed()).map((wish) => {
      const x = side * Math.max(side * wish.x, side * edge + wish.width / 2);
      edge = x + side * (wish.width / 2 + GAP.nodes);
      return { ...wish, x };
    });
    return side > 0 ? moved : moved.reverse();
  };
  const left = pushed(row, -1, Infinity);
  const centred = pushed(row, 1, -Infinity).map((wish, at) => ({ ...wish, x: (wish.x + left[at]!.x) / 2 }));
  return pushed(pushed(centred, 1, GAP.margin), -1, width - GAP.margin);
}

function curve(from: Position, to: Position): string {
  const side = to.y >= from.y ? 1 : -1;
  const [start, end] = [from.y + (side * NODE_HEIGHT) / 2, to.y - (side * NODE_HEIGHT) / 2];
  const pull = side * Math.max(GAP.layers * 0.6, Math.abs(end - start) / 2);
  return `M${from.x} ${start}C${from.x} ${start + pull} ${to.x} ${end - pull} ${to.x} ${end}`;
}
