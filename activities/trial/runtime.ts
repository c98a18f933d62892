import type { EventBody } from '../../traces/events.js';
import { trialResult } from '../../traces/results/trial-result.js';
import { AgentSandbox } from '../round/agent-sandbox.js';
import { Grader } from '../grading/grader.js';
import { ParallelAgents } from '../dispatch/parallel-agents.js';
import { Merger } from '../dispatch/merger.js';
import { roundFile } from '../round/launch.js';
import { checkDisk } from './outages.js';
import { Round, type RoundOrder } from '../round/round.js';
import type { TrialContext } from './context.js';
import { writeTrajectory } from './trajectory.js';
import type { Procedure, ProcedureSteps } from '../procedure.js';
import { permanentFailure } from './failures.js';

/** The live parts of one trial on this worker: at most one agent process, and one job for the tester. */
export class TrialRuntime {
  readonly merger: Merger;
  readonly parallelAgents: ParallelAgents<TrialRuntime>;
  private readonly agentSandbox: AgentSandbox;
  private round: Round | undefined;
  private grader: Grader | undefined;
  private job: { stopper: AbortController; settled: Promise<unknown> } | undefined;
  private steps: Promise<ProcedureSteps> | undefined;
  private readonly leaving = new AbortController();

  constructor(
    readonly context: TrialContext,
    private readonly procedure?: Procedure,
  ) {
    this.agentSandbox = new AgentSandbox(context);
    this.merger = new Merger(context);
    this.parallelAgents = new ParallelAgents(context, (own) => new TrialRuntime(own));
  }

  /** Starts the agent unless it is running, and waits for its next events: a snapshot, a claim or its exit. */
  async watchRound(order: RoundOrder): Promise<EventBody[]> {
    this.assertOpen();
    if (this.round?.order.round !== order.round) this.round = new Round(this.context, this.agentSandbox, order);
    const { round } = this;
    try {
      const events = await round.outbox.after(order.ranMs);
      if (events.length === 0) throw new DOMException('the round was interrupted', 'AbortError');
      if (events.some(({ type }) => type === 'agent-exited')) await this.keepLogs(order.round);
      return events;
    } catch (error) {
      if (this.round === round && round.outbox.isSpent) this.round = undefined;
      throw error;
    }
  }

  /** Kills the agent, and gives its next events, or none once all have been given. */
  async interruptRound(ranMs: number): Promise<EventBody[]> {
    const { round } = this;
    if (!round) return [];
    await round.interrupt();
    const events = await round.outbox.after(ranMs).catch(() => []);
    if (events.length === 0 && this.round === round) this.round = undefined;
    return events;
  }

  /** A try that timed out may still be running, so it is stopped before this one touches the tester's folders. */
  inTester<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const stopper = new AbortController();
    const result = this.stopTester().then(async () => {
      this.assertOpen();
      return work(stopper.signal).finally(() => checkDisk(this.context.deps.run.path));
    });
    this.job = { stopper, settled: result.catch(() => undefined) };
    return result;
  }

  grading<Result>(work: (grader: Grader, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return this.inTester(async (signal) => work((this.grader ??= await Grader.open(this.context, signal)), signal));
  }

  /** The live state of the trial's procedure. It is made again only if making it failed. */
  procedureSteps(): Promise<ProcedureSteps> {
    this.assertOpen();
    const { context, procedure, leaving } = this;
    if (!procedure) throw permanentFailure(`this worker has no procedure named ${context.record.filledBy?.name}`);
    return (this.steps ??= procedure.open(context, leaving.signal).catch((error: unknown) => {
      this.steps = undefined;
      throw error;
    }));
  }

  /** The result is written last, so a trial that has one has been cleared away. */
  async close(): Promise<void> {
    const { context } = this;
    const { stop, rounds } = context.record.standing;
    await this.stopAll();
    await this.keepLogs(rounds);
    const { procedure, filledBy } = context.record;
    if (stop !== null && !filledBy) await writeTrajectory(context);
    await context.clear({ forGood: stop !== null && stop !== 'error' });
    if (stop !== null)
      await context.deps.run.writeJson(
        `${context.address}/result.json`,
        procedure ? { stop } : trialResult(context.record),
      );
  }

  /** Gives the trial up without writing anything. */
  async abandon(): Promise<void> {
    await this.stopAll();
    await this.context.clear({ forGood: true });
  }

  private async keepLogs(round: number): Promise<void> {
    await this.context.fence();
    for (const name of ['agent.log', 'stream.jsonl'] as const)
      await this.context.deps.run.keep(roundFile(this.context, round, name));
  }

  async stopAll(): Promise<void> {
    this.leaving.abort();
    await Promise.all([
      this.round?.interrupt(),
      this.parallelAgents.stop(),
      this.stopTester(),
      this.steps?.then(
        (steps) => steps.close?.(),
        () => undefined,
      ),
    ]);
    await this.agentSandbox.close();
  }

  private async stopTester(): Promise<void> {
    this.job?.stopper.abort();
    await this.job?.settled;
  }

  /** A cancelled activity can arrive late, and must start nothing. */
  private assertOpen(): void {
    if (this.leaving.signal.aborted) throw new DOMException('the trial has left this worker', 'AbortError');
  }
}
