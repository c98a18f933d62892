import type { Block, Point } from './tap-syntax.js';

/** A block's points, held against its plan and its numbering. */
export interface Audit {
  points: Point[];
  /** There is no telling which of the points the runner printed. */
  doubtful: boolean;
  fault: string | null;
}

/** Picks points 1 to `plan`, last first. Of rivals for a number a failure wins, then the latest that keeps the order. */
function pickByNumber(points: Point[], plan: number): Set<Point> | null {
  const rivals = new Map<number | null, { point: Point; index: number }[]>();
  points.forEach((point, index) => {
    const known = rivals.get(point.number);
    if (known) known.push({ point, index });
    else rivals.set(point.number, [{ point, index }]);
  });

  const picked = new Set<Point>();
  let before = points.length;
  for (let number = plan; number > 0; number--) {
    const inOrder = (rivals.get(number) ?? []).filter(({ index }) => index < before);
    const winner = inOrder.findLast(({ point }) => point.verdict !== 'passed') ?? inOrder.at(-1);
    if (!winner) return null;
    picked.add(winner.point);
    before = winner.index;
  }
  return picked;
}

/** Leaves out the lines that only happen to hold the word `ok`. */
function withoutProse({ points, plan, introduces }: Block): Point[] {
  const wholeLines = new Set(points.filter((point) => !point.glued).map((point) => point.number));
  const numbered = points.filter((point) => point.number !== null).length;
  const allAreNumbered = numbered > 0 && numbered >= (plan ?? 0);
  return points.filter((point, index) => {
    if (point.glued && introduces) return false;
    if (point.verdict === 'failed') return true;
    if (point.number === null) return !allAreNumbered;
    if (!point.glued) return true;
    return !wholeLines.has(point.number) && (plan === null ? index < points.length - 1 : point.number <= plan);
  });
}

export function audit(block: Block): Audit {
  const { plan } = block;
  const points = withoutProse(block);
  const inSequence = points.every(({ number }, index) => number === null || number === index + 1);
  if (plan === null) {
    return { points, doubtful: !inSequence || !block.declared, fault: 'the TAP stream has no plan' };
  }

  // Node 20 numbers files and tests separately, so a count that is right need not be in sequence.
  const hasEchoes = block.seen.size < block.points.length;
  if (points.length === plan && (inSequence || !hasEchoes)) return { points, doubtful: false, fault: null };

  const fault = `the TAP stream planned ${plan} tests and reported ${points.length}`;
  if (points.length < plan) return { points, doubtful: !inSequence, fault };
  const picked = pickByNumber(points, plan);
  if (!picked) return { points, doubtful: true, fault };

  // `ok 200` is a log line. A second `ok 1` may be all that is left of a stream that crashed.
  const onlyLogsAreLeft = points.every(
    (point) => picked.has(point) || (point.verdict === 'passed' && (point.number ?? 0) > plan + 1),
  );
  return {
    points: points.filter((point) => picked.has(point) || point.verdict === 'failed'),
    doubtful: false,
    fault: onlyLogsAreLeft ? null : fault,
  };
}
