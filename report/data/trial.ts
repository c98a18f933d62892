import type { Explanation } from '../../traces/results/causes.js';
import type { TrialRecord } from '../../traces/record.js';
import { recurrenceOf, type Recurrence } from '../../traces/results/recurrence.js';
import { trialResult, type RegressionResult, type TrialResult } from '../../traces/results/trial-result.js';
import { excerptOfFile, type Excerpt, type TrialContext } from './context.js';
import { foldUntested } from './fold.js';
import { eventsOf, momentsOf, type Moments } from './trial-moments.js';
import { statesOf, type Change } from './trial-states.js';

const LOGS = { shareOfRoom: 0.25, most: 200, shortest: 1000, longest: 20_000 };

export interface TrialUnit {
  id: string;
  title?: string;
  tested: boolean;
  needs: readonly string[];
  /** What it needs by way of folded units. */
  through: string[];
  changes: Change[];
  /** Why it is not done at the head. */
  why: Explanation | null;
}

export interface TrialData extends Moments {
  result: Omit<TrialResult, 'units' | 'regressions' | 'plans' | 'protectedChanges' | 'prd'>;
  /** For a fork: whether this attempt went wrong as the original did. */
  recurrence?: Recurrence;
  prd: { score: number; criteria: number; unjudged: number } | null;
  /** In the result's order. */
  regressions: Pick<RegressionResult, 'unit' | 'test' | 'brokeAt' | 'fixedAt' | 'round'>[];
  /** How many rounds were undone for what they broke. */
  undoneRounds: number;
  /** Each after its prerequisites. There are none if an imported trial does not tell of them. */
  units: TrialUnit[];
  folded: number;
  /** The end of the kept line; `null` before the first checkpoint. */
  head: number | null;
  /** These two are by checkpoint. */
  rounds: number[];
  done: number[];
  /** The checkpoints that are not on the kept line. */
  undone: number[];
  logs: Excerpt[];
}

export async function trialData(context: TrialContext): Promise<TrialData> {
  const events = await eventsOf(context);
  // A live record may grow at any `await`, so all that is taken from it is taken at once.
  const data = { ...summaryOf(context.record), ...momentsOf(context.record, events) };
  return { ...data, logs: await logsOf(context, data.units) };
}

function summaryOf(record: TrialRecord): Omit<TrialData, keyof Moments | 'logs'> {
  const whole = trialResult(record);
  const { units: results, regressions, plans, protectedChanges, prd, ...result } = whole;
  const { line, checkpoints } = record;
  const all = result.unknown?.includes('units') ? [] : record.header.task.units;
  const { changes, done } = statesOf(record);
  const ordered = all.length === 0 ? [] : line.ledger.frontier.graph.order().map((unit) => all[unit]!);
  const units = foldUntested(ordered).map(({ id, title, tested, needs, through }): TrialUnit => {
    const { cause, evidence } = results[id]!;
    const why = cause && ({ cause, evidence } as Explanation);
    return { id, title, tested, needs, through, changes: changes[line.positionOf(id)]!, why };
  });
  const kept = new Set(line.checkpoints);
  return {
    result,
    recurrence: recurrenceOf([whole]),
    prd: prd ? { score: prd.score, criteria: prd.criteria.length, unjudged: prd.unjudged } : null,
    regressions: regressions.map(({ unit, test, brokeAt, fixedAt, round }) => ({
      unit,
      test,
      brokeAt,
      fixedAt,
      round,
    })),
    undoneRounds: [...record.undone.values()].filter((broken) => broken.length > 0).length,
    units,
    folded: all.length - units.length,
    head: line.head?.number ?? null,
    rounds: checkpoints.map(({ round }) => round),
    done,
    undone: checkpoints.filter((checkpoint) => !kept.has(checkpoint)).map(({ number }) => number),
  };
}

/** As many as there is room for: first those of the units that still fail, then the newest. */
async function logsOf({ run, room }: TrialContext, units: readonly TrialUnit[]): Promise<Excerpt[]> {
  const last = units.flatMap(({ changes }) => changes.slice(-1));
  const newest = units.flatMap(({ changes }) => changes).sort((a, b) => b.at - a.at);
  const ownRoom = room * LOGS.shareOfRoom;
  const paths = [...new Set([...last, ...newest].flatMap(({ log }) => log ?? []))].slice(
    0,
    Math.min(LOGS.most, Math.ceil(ownRoom / LOGS.shortest)),
  );
  const limit = Math.min(LOGS.longest, Math.floor(ownRoom / paths.length));
  const logs: Excerpt[] = [];
  for (const path of paths) {
    const log = await excerptOfFile(run, path, limit);
    if (log) logs.push(log);
  }
  return logs;
}
