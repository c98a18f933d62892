import type { Position } from './graph-layout.js';

const DIRECTIONS: Record<string, Position> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The node to which a key moves; `undefined` for a key that does not move. */
export function nodeTowards(key: string, from: number, boxes: readonly Position[]): number | undefined {
  if (key === 'Home' || key === 'End') return key === 'Home' ? 0 : boxes.length - 1;
  const direction = DIRECTIONS[key];
  if (!direction) return undefined;
  let best = { node: from, distance: Infinity };
  for (const [node, box] of boxes.entries()) {
    const [x, y] = [box.x - boxes[from]!.x, box.y - boxes[from]!.y];
    const ahead = x * direction.x + y * direction.y;
    const distance = ahead + 3 * Math.abs(x * direction.y + y * direction.x);
    if (ahead > 1 && distance < best.distance) best = { node, distance };
  }
  return best.node;
}
