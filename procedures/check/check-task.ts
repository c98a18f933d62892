import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { pino } from 'pino';
import { checkWithPatches, type Soundness } from './gold-check.js';
import { prepare } from '../../activities/trial/prepare.js';
import { TrialContext } from '../../activities/trial/context.js';
import { firstFault, goldTests } from './soundness.js';
import type { UnitReport } from '../../dags/verdicts.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { remove } from '../../store/disk.js';
import { writeLock } from '../../tasks/lock.js';
import type { Task } from '../../tasks/task.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { RunOptions } from '../../engine/options/run-options.js';
import { createRun } from '../../engine/run/create-run.js';
import { finishRun } from '../../engine/run/finish-run.js';
import { lockPath } from '../../engine/run/locks.js';
import type { Parts } from '../../engine/run/parts.js';
import { planRun } from '../../engine/run/plan-run.js';

interface CheckOrder {
  options: RunOptions;
  /** How often gold is tested, to find flaky tests. */
  tries: number;
  /** For a PRD task: whether a criterion that waits for a model is a fault. */
  allJudged?: boolean;
  parts: Parts;
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

type StartRun = (agent: string, attempts: number) => Promise<RunFolder>;

/** Looks for a task's faults, in scratch runs, and writes its lock if it has none. */
export async function checkTask(task: Task, order: CheckOrder): Promise<Soundness['faults']> {
  await mkdir(cacheFolder(), { recursive: true });
  // Under the home folder, which an engine in a virtual machine can see.
  const scratch = await mkdtemp(join(cacheFolder(), 'check-'));
  let digest = '';
  const startRun: StartRun = async (agent, attempts) => {
    const options = { ...order.options, agent, attempts, poll: 0, unlocked: true, out: join(scratch, agent) };
    const plan = await planRun({ tasks: [task], unreadable: [] }, options, order.parts, order.onProgress);
    const run = await createRun(plan, () => undefined);
    digest = (await run.trace(run.trials()[0]!).read()).header.task.digest!;
    return run;
  };
  try {
    const hasOnlyScripts = task.format !== 'pawl' && !task.prd && task.gold.size === 0;
    const { faults, tests } = await (hasOnlyScripts ? byPlaying : byPatching)(task, startRun, order);
    if (faults.length === 0) await writeLock(lockPath(task), { digest, tests });
    return faults;
  } finally {
    await remove(scratch);
  }
}

async function byPatching(
  task: Task,
  startRun: StartRun,
  { parts, tries, allJudged, signal, onProgress }: CheckOrder,
): Promise<Soundness> {
  const run = await startRun('oracle', 1);
  const trial = run.trials()[0]!;
  // Only a judge calls a model here.
  const hostEnv = task.prd ? process.env : {};
  const quiet = { env: {}, hostEnv, runCost: { spent: 0, limit: null }, log: pino({ enabled: false }) };
  const context = await TrialContext.open({ ...parts, ...quiet, run, taskFolders: [task.folder], onProgress }, trial);
  try {
    await run.trace(trial).append(context.record.standing.seq, await prepare(context, signal));
    if (!task.prd) return await checkWithPatches(context, tries, signal);
    const { checkCriteria } = await import('../../formats/prd/trial/check.js');
    return await checkCriteria(context, { tries, allJudged }, signal);
  } finally {
    await context.clear({ forGood: true });
  }
}

/** A solution that is a script cannot be taken apart by unit, so `oracle` and `noop` play the whole task. */
async function byPlaying(
  task: Task,
  startRun: StartRun,
  { parts, tries, signal, onProgress }: CheckOrder,
): Promise<Soundness> {
  const finalReports = async (agent: string, attempts: number): Promise<Map<number, UnitReport>[]> => {
    onProgress(`${task.id}: running ${agent}`);
    const run = await startRun(agent, attempts);
    await finishRun(run, parts, { signal, onProgress });
    signal.throwIfAborted();
    const records = await Promise.all(run.trials().map((trial) => run.trace(trial).read()));
    const error = records.find((record) => record.error)?.error;
    if (error) throw new Error(error);
    return records.map(({ line, endState }) => new Map([...line.reports, ...(endState ?? [])]));
  };
  const onGold = await finalReports('oracle', tries);
  const [onBase] = await finalReports('noop', 1);

  const soundness: Soundness = { faults: [], tests: new Map() };
  const unknown = (): Promise<null> => Promise.resolve(null);
  for (const [position, { id, tested, requirement }] of task.units.entries()) {
    if (!tested) continue;
    const reports = onGold.map((all) => all.get(position)!);
    const base = requirement === null ? unknown : () => Promise.resolve(onBase!.get(position)!);
    const fault = await firstFault({ onGold: reports, onBase: base, onAncestors: unknown, onAncestorsAndOwn: unknown });
    if (fault) soundness.faults.push({ unit: id, ...fault });
    soundness.tests.set(id, goldTests(reports));
  }
  return soundness;
}
