import { isParallelLoop, roundLimit } from '../../dags/loops.js';
import { sumBy } from '../../dags/collections.js';
import type { Task } from '../../tasks/task.js';
import { share } from '../../dags/ledger.js';
import { FORMAT } from '../../traces/events.js';
import type { TrialResult } from '../../traces/results/trial-result.js';
import { isScored } from '../../traces/results/run-means.js';
import { knownCost } from '../../traces/results/usage.js';
import { isolatedUnits } from './isolated.js';
import type { RunPlan } from './plan-run.js';
import { problemsOf, type Problem } from './problems.js';
import { runFolders } from '../folders/run-folders.js';

/** Of all the attempts together. A cost is `null` where nothing limits it, or nothing is known of it. */
export interface Bill {
  agentTimeMs: number | null;
  cost: number | null;
}

export interface DryRun {
  format: typeof FORMAT;
  trials: number;
  tasks: {
    task: string;
    format: string;
    sandbox: string;
    units: number;
    testedUnits: number;
    most: Bill;
    estimate: Bill | null;
  }[];
  unreadable: RunPlan['unreadable'];
  problems: Problem[];
  most: Bill;
  estimate: (Bill & { from: string; tasksSeen: number }) | null;
}

/** What a run would do, the most that it could cost, and what it is likely to cost if it goes as an earlier one did. */
export async function dryRun(plan: RunPlan, earlierRun: string | undefined): Promise<DryRun> {
  const { options, tasks: planned, unreadable, recording } = plan;
  const { maxRunCost } = options;
  const trialsOf = (task: Task): number => options.attempts * (options.isolated ? isolatedUnits(task).length : 1);
  const scored = earlierRun ? (await runFolders.existing(earlierRun).score()).trials : [];
  // A trial of one unit says little of what a whole task costs, and the reverse.
  const isAlike = ({ isolatedUnit }: TrialResult): boolean =>
    (isolatedUnit !== undefined) === Boolean(options.isolated);
  const earlier = scored.filter(isScored).filter(isAlike);

  const tasks = [...planned].map(([task, settings]) => {
    const { id, format, units } = task;
    const attempts = trialsOf(task);
    const { sandbox, agentTimeMs, roundTimeMs, budget } = settings;
    const turns = recording?.trials.get(id)!.map((trial) => trial.turns.length);
    // Under a parallel loop the limit is for each unit, and a conflict uses up no try.
    const limit = isParallelLoop(settings.loop) ? Infinity : roundLimit(settings) || Infinity;
    const rounds = turns ? Math.max(...turns) : limit;
    const most = {
      agentTimeMs: attempts * Math.min(agentTimeMs, rounds * (roundTimeMs ?? Infinity)),
      cost: budget.cost === undefined ? null : attempts * budget.cost,
    };
    const same = earlier.filter((trial) => wholeTaskOf(trial) === id);
    const estimate = earlier.length > 0 ? capped(meanBill(same.length > 0 ? same : earlier, attempts), most) : null;
    return {
      task: id,
      format,
      sandbox,
      units: units.length,
      testedUnits: units.filter(({ tested }) => tested).length,
      most,
      estimate,
    };
  });
  const most = totalBill(
    tasks.map((task) => task.most),
    maxRunCost,
  );
  const tasksSeen = tasks.filter(({ task }) => earlier.some((trial) => wholeTaskOf(trial) === task)).length;
  const estimate =
    earlierRun && earlier.length > 0
      ? { ...totalBill(tasks.map((task) => task.estimate!)), from: earlierRun, tasksSeen }
      : null;
  const trials = sumBy([...planned.keys()], trialsOf) + options.attempts * unreadable.length;
  return { format: FORMAT, trials, tasks, unreadable, problems: await problemsOf(plan), most, estimate };
}

export function totalBill(bills: Bill[], maxCost?: number): Bill {
  const cost = sum(bills.map((bill) => bill.cost));
  return {
    agentTimeMs: sum(bills.map((bill) => bill.agentTimeMs)),
    cost: maxCost === undefined ? cost : Math.min(cost ?? Infinity, maxCost),
  };
}

function wholeTaskOf({ isolatedFrom, task }: TrialResult): string {
  return isolatedFrom ?? task;
}

function meanBill(trials: TrialResult[], attempts: number): Bill {
  const times = (total: number | null): number | null =>
    total === null ? null : share(attempts * total, trials.length);
  return {
    agentTimeMs: times(sum(trials.map(({ metrics }) => metrics.agentTimeMs))),
    cost: times(sum(trials.map(({ metrics }) => knownCost(metrics.usage)))),
  };
}

function capped(bill: Bill, most: Bill): Bill {
  const cap = (field: keyof Bill): number | null =>
    bill[field] === null ? null : Math.min(bill[field], most[field] ?? Infinity);
  return { agentTimeMs: cap('agentTimeMs'), cost: cap('cost') };
}

function sum(values: (number | null)[]): number | null {
  return values.reduce<number | null>((total, value) => (total === null || value === null ? null : total + value), 0);
}
