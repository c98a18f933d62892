import { condition } from '@temporalio/workflow';
import { nextSnapshot } from '../dags/standing.js';
import { roundAllowanceMs } from '../dags/stop-rules.js';
import { together } from './together.js';
import { ContinueAsNew, type Trial } from './trial-state.js';

/** Runs the next round, or carries on the open one. Its snapshots are tested while the agent goes on. */
export async function runRound(trial: Trial, { noMoreTime = false } = {}): Promise<void> {
  const { address, activities, standing, rules } = trial;
  if (!standing.round) await trial.record({ type: 'round-started', round: standing.rounds + 1 });
  const round = standing.round!;
  const allowanceMs = noMoreTime ? 0 : roundAllowanceMs(standing, rules.limits);
  let testerHasLeft = false;

  const testSnapshots = async (): Promise<void> => {
    for (;;) {
      await condition(() => standing.queue.length > 0 || round.exited || trial.historyIsLong);
      testerHasLeft = standing.queue.length === 0 || trial.historyIsLong;
      if (testerHasLeft) return;
      await testNextSnapshot(trial);
    }
  };

  await together(() => watchAgent(trial, allowanceMs, () => testerHasLeft), testSnapshots);
  if (trial.historyIsLong) throw new ContinueAsNew();
  if (trial.mustRollBack) await trial.rewind(await activities.rollBack(address));
  await trial.record({ type: 'round-ended' });
}

/** Starts the open round's agent unless it is running, and records its events until it exits. */
export async function watchAgent(trial: Trial, allowanceMs: number, mustLeave: () => boolean): Promise<void> {
  const { address, activities, standing } = trial;
  for (const round = standing.round!; !round.exited && !mustLeave();) {
    await trial.record(
      ...(await activities.watchRound(address, { round: standing.rounds, ranMs: round.ranMs, allowanceMs })),
    );
  }
}

/** Makes a checkpoint of the next waiting snapshot, and moves the frontier by its verdicts. */
export async function testNextSnapshot(trial: Trial): Promise<void> {
  const { standing, frontier } = trial;
  const { snapshot, content } = nextSnapshot(standing)!;
  if (content === standing.head?.content) return trial.record({ type: 'unchanged', snapshot });

  const checkpoint = standing.checkpoints;
  const parent = standing.head?.checkpoint ?? null;
  const tested = await trial.activities.testCheckpoint(trial.address, { checkpoint, parent, snapshot });
  await trial.record(...tested.entries);
  trial.broken = tested.broken;
  for (const unit of tested.retired ?? []) frontier.retire(unit);
  const flipped = new Set(tested.flipped);
  frontier.advance(checkpoint, (unit) => frontier.units[unit]!.passing !== flipped.has(unit));
}

/** Kills the agent, and records all that was seen of it. The round stays open. */
export async function suspendRound(trial: Trial): Promise<void> {
  for (const { round, stage } of trial.standing.jobs)
    if (stage === 'working') await suspendRound(await trial.ofJob(round));
  for (const { round } = trial.standing; round && !round.exited;) {
    const entries = await trial.activities.interruptRound(trial.address, round.ranMs);
    if (entries.length === 0) return;
    await trial.record(...entries);
  }
}
