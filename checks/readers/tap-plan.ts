import { groupBy } from '../../dags/collections.js';
import type { Block, TapPoint } from './tap-syntax.js';

/** A block's points, checked against its plan and its numbering. */
interface PlanCheck {
  points: TapPoint[];
  /** There is no telling which of the points the runner printed. */
  doubtful: boolean;
  fault: string | null;
}

interface Choice {
  picked: Set<TapPoint>;
  /** Rivals for one number had different names, so a wrong pick would shift the numbering of repeats. */
  contested: boolean;
}

/** Picks points 1 to `plan`, last first. Of the rivals that keep the order, the worst wins, and then the latest. */
function pickByNumber(points: TapPoint[], plan: number): Choice | null {
  const indexed = points.map((point, index) => ({ point, index }));
  const candidates = groupBy(indexed, ({ point }) => point.number);
  const failing = new Set(points.filter(({ verdict }) => verdict === 'failed').map(({ name }) => name));
  const choice: Choice = { picked: new Set(), contested: false };
  let before = points.length;
  for (let number = plan; number > 0; number--) {
    const rivals = (candidates.get(number) ?? []).filter(({ index }) => index < before);
    const winner =
      rivals.findLast(({ point }) => point.verdict === 'failed') ??
      rivals.findLast(({ point }) => point.verdict === 'skipped') ??
      rivals.findLast(({ point }) => !failing.has(point.name)) ??
      rivals.at(-1);
    if (!winner) return null;
    const { name, heading, verdict } = winner.point;
    choice.picked.add(winner.point);
    choice.contested ||=
      verdict !== 'failed' && rivals.some(({ point }) => point.name !== name || point.heading !== heading);
    before = winner.index;
  }
  return choice;
}

/** Leaves out the lines that only happen to hold the word `ok`. */
function withoutProse({ points, plan, introduces }: Block): TapPoint[] {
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

export function checkAgainstPlan(block: Block): PlanCheck {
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
  const choice = pickByNumber(points, plan);
  if (!choice) return { points, doubtful: true, fault };
  const { picked, contested } = choice;

  // `ok 200` is a log line. A second `ok 1` may be all that is left of a stream that crashed.
  const onlyLogsAreLeft = points.every(
    (point) => picked.has(point) || (point.verdict === 'passed' && (point.number ?? 0) > plan + 1),
  );
  return {
    points: points.filter((point) => picked.has(point) || point.verdict === 'failed'),
    doubtful: contested,
    fault: onlyLogsAreLeft ? null : fault,
  };
}
