import type { EventBody } from '../traces/events.js';
import { AgentBox } from './agent-box.js';
import { Grader } from './grader.js';
import { Round, type RoundOrder } from './round.js';
import type { Site } from './site.js';
import { writeTrajectory } from './trajectory.js';

/** The live parts of one trial on this worker: at most one agent process, and one job for the tester. */
export class Tenancy {
  private readonly box: AgentBox;
  private round: Round | undefined;
  private grader: Grader | undefined;
  private job: { stopper: AbortController; settled: Promise<unknown> } | undefined;

  constructor(readonly site: Site) {
    this.box = new AgentBox(site);
  }

  /** Starts the agent unless it is running, and gives the next thing seen of it. */
  async watchRound(order: RoundOrder): Promise<EventBody[]> {
    if (this.round?.order.round !== order.round) this.round = new Round(this.site, this.box, order);
    const { round } = this;
    try {
      return await round.outbox.after(order.ranMs);
    } catch (error) {
      if (this.round === round) this.round = undefined;
      throw error;
    }
  }

  /** Kills the agent, and gives the next thing seen of it; nothing once all has been given. */
  async interruptRound(ranMs: number): Promise<EventBody[]> {
    await this.round?.interrupt();
    return (await this.round?.outbox.after(ranMs).catch(() => [])) ?? [];
  }

  /** A try that timed out may still be running, so it is stopped before this one touches the tester's folders. */
  inTester<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const stopper = new AbortController();
    const result = this.stopTester().then(() => work(stopper.signal));
    this.job = { stopper, settled: result.catch(() => undefined) };
    return result;
  }

  grading<Result>(work: (grader: Grader, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return this.inTester(async (signal) => work((this.grader ??= await Grader.open(this.site, signal)), signal));
  }

  async close(): Promise<void> {
    await Promise.all([this.round?.interrupt(), this.stopTester()]);
    await this.box.close();
    const { stop } = this.site.record.standing;
    if (stop !== null) await writeTrajectory(this.site);
    await this.site.clear({ forGood: stop !== null && stop !== 'error' });
  }

  private async stopTester(): Promise<void> {
    this.job?.stopper.abort();
    await this.job?.settled;
  }
}
