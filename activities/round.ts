import { join } from 'node:path';
import type { Trigger } from '../dags/standing.js';
import { excerptOf } from '../sandbox/capture.js';
import { OutputFile } from '../sandbox/output-file.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { AgentClock } from './agent-clock.js';
import type { AgentFolders } from './agent-folders.js';
import { Bell } from './bell.js';
import { lastingFailure } from './failures.js';
import { Reflog } from './git-repository.js';
import { prepareLaunch, roundFolder, type Launched } from './launch.js';
import { Observer } from './observer.js';
import { Outbox } from './outbox.js';
import type { Site } from './site.js';
import { SnapshotRequests } from './snapshot-requests.js';

const GLANCE_MS = 200;
/** The most agent time that a crash can lose. */
const HEARTBEAT_MS = 15_000;
const LOG_LIMIT_BYTES = 2 ** 30;

export interface RoundOrder {
  round: number;
  /** The round's time as the trace has it. */
  ranMs: number;
  allowanceMs: number;
}

/** One run of the agent. It belongs to the worker, not to an activity, so it outlives any workflow execution. */
export class Round {
  readonly outbox: Outbox;
  private readonly finished: Promise<void>;
  private readonly observer: Observer;
  private readonly stopper = new AbortController();
  private readonly bell = new Bell();
  private interrupted = false;

  constructor(
    private readonly site: Site,
    private readonly folders: AgentFolders,
    readonly order: RoundOrder,
  ) {
    this.outbox = new Outbox(order.ranMs);
    this.observer = new Observer(site, folders);
    this.finished = this.play().then(
      () => this.outbox.close(),
      (failure: Error) => this.outbox.close(failure),
    );
  }

  /** Kills the agent and leaves the round open, to be carried on later. */
  interrupt(): Promise<void> {
    this.interrupted = true;
    this.stopper.abort();
    return this.finished;
  }

  private async play(): Promise<void> {
    const { site, order, observer } = this;
    await site.provider.reap(site.agentSpec.label);
    await this.folders.ready();
    const log = `${roundFolder(site, order.round)}/agent.log`;
    const output = new OutputFile(join(site.deps.run.path, log), LOG_LIMIT_BYTES, 'a');
    const { exitCode, elapsedMs } = await this.runAgent(output).finally(() => output.close());
    if (exitCode === null && this.interrupted) return this.outbox.post(elapsedMs, []);

    const events = await observer.look('round-end');
    if (order.round === 1 && exitCode && !observer.sawWork) {
      const message = `the agent could not start: it exited with code ${exitCode} and changed nothing. Its log is ${log}`;
      throw lastingFailure(message, await excerptOf(output.path));
    }
    this.outbox.post(elapsedMs, [...events, { type: 'agent-exited', exitCode, log }]);
  }

  private async runAgent(output: OutputFile): Promise<{ exitCode: number | null; elapsedMs: number }> {
    const { site, order, stopper } = this;
    const sandbox = await site.provider.open(site.agentSpec);
    try {
      const launched = await prepareLaunch(site, order.round, sandbox.places);
      const reflog = new Reflog(this.folders.places.workspace);
      const clock = new AgentClock(order.ranMs);
      const exit = sandbox
        .run(launched.command, { env: launched.env, signal: stopper.signal, onStdout: output.write })
        .then((exitCode) => (stopper.signal.aborted ? null : exitCode))
        .finally(() => {
          clock.stop();
          stopper.abort();
          this.bell.ring();
        });
      const watching = this.watch(sandbox, launched, clock, reflog).finally(() => stopper.abort());
      await Promise.allSettled([exit, watching]);
      await watching;
      return { exitCode: await exit, elapsedMs: clock.read() };
    } finally {
      await sandbox.close();
    }
  }

  /** Takes snapshots as they fall due, until the agent exits or its time is up. */
  private async watch(
    sandbox: Sandbox,
    { pollMs, onRequest }: Launched,
    clock: AgentClock,
    reflog: Reflog,
  ): Promise<void> {
    const { outbox, order } = this;
    const requests = new SnapshotRequests(this.folders.places.exchange, this.bell.ring);
    const nextPoll = (): number => (pollMs > 0 ? clock.read() + pollMs : Infinity);
    let pollAt = nextPoll();
    const look = async (trigger: Trigger): Promise<void> => {
      const events = await clock.excluding(() => sandbox.whilePaused(() => this.observer.look(trigger)));
      if (events.length > 0) outbox.post(clock.read(), events);
      pollAt = nextPoll();
    };

    try {
      while (!this.stopper.signal.aborted && clock.read() < order.allowanceMs) {
        const asked = requests.pending();
        const committed = reflog.hasNewCommit() && pollMs > 0;
        if (onRequest && (asked.length > 0 || committed)) await look('commit');
        else if (clock.read() >= pollAt) await look('timed');
        requests.answer(asked);
        if (clock.read() - outbox.postedMs >= HEARTBEAT_MS) outbox.post(clock.read(), []);
        if (!this.stopper.signal.aborted) {
          await this.bell.wait(Math.min(GLANCE_MS, Math.min(pollAt, order.allowanceMs) - clock.read()));
        }
      }
    } finally {
      requests.close();
    }
  }
}
