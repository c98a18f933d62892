import type { Regression } from '../../dags/obligations.js';
import { nextClaims } from '../../traces/results/claim-metrics.js';
import { trialResult, type RegressionResult } from '../../traces/results/trial-result.js';
import { logFinder } from '../../traces/state/line.js';
import type { TrialRecord } from '../../traces/record.js';
import { excerptOfFile, excerptOfText, type Excerpt, type TrialContext } from './context.js';
import { Differ, type Diff } from './diff.js';
import { LastActsFinder, type LastActs } from './regressions-doing.js';

const MOST = { details: 200, ms: 2000, logBytes: 1_000_000, inOneText: 100_000, failures: 50 };
/** In characters: the least room in which the details of a breakage are worth showing. */
const LEAST_ROOM = 4000;

export interface BrokenTest {
  /** Its position in the trial's `regressions`. Those that were undone follow. */
  index: number;
  test: string;
  fixedAt: number | null;
  repairMs: number | null;
  firstBad: RegressionResult['firstBad'];
}

/** The tests of one unit that broke at one checkpoint. */
export interface Breakage {
  unit: string;
  brokeAt: number;
  round: number;
  isUndone: boolean;
  log: string | null;
  tests: BrokenTest[];
  /** Absent if there was no room or time left for it. */
  detail?: Detail;
}

export interface Detail {
  workingOn: string[];
  output: Excerpt | null;
  /** What the output says of each test, by its index. */
  failures: Record<number, Excerpt>;
  doing: LastActs;
}

export interface RegressionsData {
  breakages: Breakage[];
  /** What each checkpoint changed, for those that broke or repaired something. */
  diffs: Record<number, Diff>;
}

export async function regressionsData(context: TrialContext): Promise<RegressionsData> {
  const { record, run, room } = context;
  const breakages = breakagesOf(record);
  // Where not all can be shown, those that are still broken matter most.
  const rank = ({ isUndone, tests }: Breakage): number =>
    isUndone ? 1 : tests.some(({ fixedAt }) => fixedAt === null) ? 0 : 2;
  const shown = breakages
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, Math.min(MOST.details, Math.ceil(room / LEAST_ROOM)));
  // Each has its output, its failures, the agent's acts, the break and the repair.
  const share = Math.min(MOST.inOneText, Math.floor(room / shown.length / 5));
  const [differ, lastActs] = [new Differ(run.path, MOST.ms), new LastActsFinder(context)];
  const diffs: RegressionsData['diffs'] = {};
  const addDiff = async (checkpoint: number, room: number): Promise<void> => {
    const { parent, tree } = record.checkpoints[checkpoint]!;
    if (parent) diffs[checkpoint] ??= await differ.between(parent.tree, tree, room);
  };
  const claimedNext = nextClaims(record);
  for (const breakage of shown) {
    if (differ.isOutOfTime) break;
    const { brokeAt, round, isUndone, tests } = breakage;
    await addDiff(brokeAt, share);
    const repairs = new Set(tests.flatMap(({ fixedAt }) => fixedAt ?? []));
    for (const repair of repairs) if (!differ.isOutOfTime) await addDiff(repair, share / repairs.size);
    const worker = record.jobs.byRound.get(round)?.started.unit;
    breakage.detail = {
      workingOn: worker !== undefined ? [worker] : isUndone ? [] : claimedNext(brokeAt),
      ...(await outputOf(context, breakage, share)),
      doing: await lastActs.before(brokeAt, share),
    };
  }
  return { breakages, diffs };
}

function breakagesOf(record: TrialRecord): Breakage[] {
  const { line, undone, checkpoints, header } = record;
  const kept = line.ledger.regressions;
  const results = kept.length > 0 ? trialResult(record).regressions : [];
  const all: Regression[] = [...kept, ...[...undone.values()].flat()];
  const logAt = logFinder(checkpoints);
  const breakages = new Map<string, Breakage>();
  for (const [index, { unit, test, brokeAt, fixedAt }] of all.entries()) {
    const { round, agentMs } = checkpoints[brokeAt]!;
    const isUndone = index >= kept.length;
    const key = `${isUndone} ${brokeAt} ${unit}`;
    if (!breakages.has(key))
      breakages.set(key, { unit, brokeAt, round, isUndone, log: logAt(brokeAt, unit), tests: [] });
    const repairMs = fixedAt === null || header.imported ? null : checkpoints[fixedAt]!.agentMs - agentMs;
    breakages.get(key)!.tests.push({ index, test, fixedAt, repairMs, firstBad: results[index]?.firstBad ?? null });
  }
  return [...breakages.values()];
}

async function outputOf(
  { run, tools }: TrialContext,
  { log, tests }: Breakage,
  room: number,
): Promise<Pick<Detail, 'output' | 'failures'>> {
  const searched = await excerptOfFile(run, log, MOST.logBytes);
  const failures: Detail['failures'] = {};
  const first = tests.slice(0, Math.min(MOST.failures, Math.ceil(room / 400)));
  for (const { index, test } of first) {
    const text = searched && tools.failureText(searched.text, test);
    if (text) failures[index] = excerptOfText(text, room / first.length);
  }
  return { output: await excerptOfFile(run, log, room), failures };
}
