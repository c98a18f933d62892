import pLimit from 'p-limit';
import { pino } from 'pino';
import type { Deps } from '../../activities/trial/deps.js';
import { Regrade } from './regrade.js';
import { TrialContext } from '../../activities/trial/context.js';
import type { TraceEvent } from '../../traces/events.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { outcomeOf, trialResult, type Outcome } from '../../traces/results/trial-result.js';
import type { Parts } from '../../engine/run/parts.js';
import { warn } from '../../cli/terminal/print.js';
import { trialName } from '../../cli/terminal/progress.js';
import { carryBlobs, carryTrialFiles } from './carry-files.js';
import type { RegradePlan, Retest } from './plan.js';

/** Takes each trial of a new regrade to its end. Once the signal aborts, the rest stay unfinished. */
export class Regrader {
  private readonly deps: Deps;
  private readonly oneReader = pLimit(1);

  constructor(
    private readonly plan: RegradePlan,
    private readonly run: RunFolder,
    parts: Parts,
    private readonly signal: AbortSignal,
  ) {
    // A PRD task's judge may need the provider's key.
    const offline = {
      env: {},
      hostEnv: process.env,
      runCost: { spent: 0, limit: null },
      log: pino({ enabled: false }),
    };
    this.deps = { ...parts, ...offline, run, taskFolders: [...plan.taskFolders, plan.old.path], onProgress: warn };
  }

  async finish(concurrency: number): Promise<void> {
    await carryBlobs(this.plan.old, this.run, this.signal);
    const limit = pLimit(concurrency);
    // Every trial gets to clear its sandbox before a failure is thrown.
    const endings = await Promise.allSettled(
      this.plan.trials.map(({ address, retest }) => limit(() => this.finishTrial(address, retest))),
    );
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
  }

  private async finishTrial(trial: string, retest: Retest | undefined): Promise<void> {
    this.signal.throwIfAborted();
    const { run } = this;
    const { events, outcome: before } = await this.oneReader(() => this.readOld(trial));
    await carryTrialFiles(this.plan.old, run, trial, { verdicts: !retest });
    if (retest) await this.retest(trial, events, retest).catch((error: Error) => this.endInError(trial, error));
    else await run.trace(trial).append(1, events);

    const result = trialResult(await run.trace(trial).read());
    await run.writeJson(`${trial}/result.json`, result);
    run.release(trial);
    const verdict = result.outcome === before ? `still ${before}` : `${result.outcome}, and was ${before}`;
    if (retest) warn(`${trialName(result.task, result.attempt)}  ${verdict}`);
  }

  /** A run has one listener, so its traces are read one at a time. */
  private async readOld(trial: string): Promise<{ events: TraceEvent[]; outcome: Outcome }> {
    const { old } = this.plan;
    const events: TraceEvent[] = [];
    old.listener = (_, event) => events.push(event);
    const outcome = outcomeOf(await old.trace(trial).read());
    old.release(trial);
    if (events.at(-1)?.type !== 'ended') throw new Error(`${trial} has been resumed since the regrade began`);
    return { events: events.slice(1), outcome };
  }

  private async retest(trial: string, events: TraceEvent[], { sameEnvironment }: Retest): Promise<void> {
    const context = await TrialContext.open(this.deps, trial);
    try {
      await new Regrade(context, sameEnvironment, this.signal).replay(events);
    } finally {
      await context.clear({ forGood: true }).catch((error: Error) => warn(`${trial}: ${error.message}`));
    }
  }

  private async endInError(trial: string, { message }: Error): Promise<void> {
    this.signal.throwIfAborted();
    const trace = this.run.trace(trial);
    const error = `it could not be regraded: ${message}`;
    await trace.append((await trace.read()).standing.seq, [{ type: 'ended', stop: 'error', error }]);
  }
}
