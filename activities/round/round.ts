import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { awakeMs } from '../../sandbox/awake.js';
import { excerptOf } from '../../sandbox/capture.js';
import type { EventBody } from '../../traces/events.js';
import type { AgentSandbox } from './agent-sandbox.js';
import { AgentClock } from './agent-clock.js';
import { AgentOutput } from './agent-output.js';
import { permanentFailure, waitedTooLong } from '../trial/failures.js';
import { prepareLaunch, roundFile } from './launch.js';
import { Meter } from './meter.js';
import { Observer } from './observer.js';
import { checkDisk } from '../trial/outages.js';
import { Outbox } from './outbox.js';
import { providerLimits } from '../model/provider-limits.js';
import { watchAgent } from './round-watch.js';
import type { TrialContext } from '../trial/context.js';
import type { Step } from '../trial/hooks.js';

/** The most agent time that a crash can lose. */
const HEARTBEAT_MS = 15_000;
const BRIEF_MS = 1000;
const LONGEST_RESTART_WAIT_MS = 5 * 60_000;

export interface RoundOrder {
  round: number;
  /** The round's time as the trace has it. */
  ranMs: number;
  allowanceMs: number;
}

/** One round of the agent. It belongs to the worker, not to an activity, so it outlives any workflow execution. */
export class Round {
  readonly outbox: Outbox;
  private readonly finished: Promise<void>;
  private readonly observer: Observer;
  private readonly output: AgentOutput;
  private readonly clock: AgentClock;
  private readonly meter: Meter;
  private readonly stopper = new AbortController();
  private readonly interruption = new AbortController();
  /** Set if the round is tested in the agent's own sandbox. */
  private readonly step: Step | undefined;
  private failure: Error | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly box: AgentSandbox,
    readonly order: RoundOrder,
  ) {
    this.outbox = new Outbox(order.ranMs);
    this.clock = new AgentClock(order.ranMs);
    this.observer = new Observer(context, box.folders);
    this.output = new AgentOutput(context, order.round);
    this.step = box.steps?.step(order);
    // Its sessions are kept in its container, which is new if the step is being run again.
    if (this.step) this.output.session = null;
    this.meter = new Meter(context, {
      post: (event) => this.post([event]),
      hold: (held) => this.clock.hold('provider', held),
      onProgress: (isWaiting) => {
        this.clock.endSilence(isWaiting, this.allowanceMs);
        // An answer that comes after the agent's time is up must not be acted on.
        if (this.clock.read() >= this.allowanceMs) this.stopper.abort();
      },
      onStall: () => this.clock.forgiveSilence(),
      cutOff: (failure) => {
        this.failure ??= failure;
        this.stopper.abort();
      },
    });
    this.finished = this.run().then(
      () => this.outbox.close(),
      async (failure: Error) => {
        await box.close().catch(() => undefined);
        this.outbox.close(failure);
      },
    );
  }

  /** Kills the agent and leaves the round open, to be carried on later. */
  interrupt(): Promise<void> {
    this.interruption.abort();
    this.stopper.abort();
    return this.finished;
  }

  private get allowanceMs(): number {
    return this.order.allowanceMs && (this.step ?? this.order).allowanceMs;
  }

  private async run(): Promise<void> {
    const { context, order, observer, output, step, interruption } = this;
    const exitCode = await this.runToItsEnd().finally(() => {
      // A trace's write is spared if a crash before the round's last batch would lose next to nothing.
      const isBrief = this.clock.read() - this.outbox.postedMs < BRIEF_MS && !this.stopper.signal.aborted;
      const news = output.news();
      if (!isBrief || news.length > 0) this.post(news);
      output.close();
    });
    if (this.failure) throw this.failure;
    if (exitCode === null && interruption.signal.aborted) return;
    const unanswered = this.meter.unanswered(order.round);
    if (unanswered) throw unanswered;

    checkDisk(context.deps.run.path);
    const events = await (step?.end(exitCode, interruption.signal) ?? observer.look('round-end'));
    const log = roundFile(context, order.round, 'agent.log');
    if (order.round === 1 && exitCode && !(step ?? observer).sawWork && this.meter.spent.steps === 0) {
      const message = `the agent could not start: it exited with code ${exitCode} and changed nothing. Its logs are in ${dirname(log)}`;
      const said = output.log.size === 0 && output.stream ? output.stream : output.log;
      throw permanentFailure(message, excerptOf(said.path));
    }
    this.post([...events, { type: 'agent-exited', exitCode, log }]);
  }

  /** Starts the agent again, in the same round, for as long as it ends through no fault of its own. */
  private async runToItsEnd(): Promise<number | null> {
    const { context, output, meter, clock, stopper } = this;
    const { maxWaitMs } = providerLimits(context.deps.hostEnv, context.settings.maxWaitMs);
    let lostMs = 0;
    for (let waitMs = 1000; ; waitMs = Math.min(2 * waitMs, LONGEST_RESTART_WAIT_MS)) {
      const [resumed, steps] = [output.session !== null, meter.spent.steps];
      const [startedAt, ranBeforeMs] = [awakeMs(), clock.read()];
      const { exitCode, starved } = await this.runAgent();
      if (exitCode === null) return null;
      if (starved) {
        // Work makes up for time lost, so that outages far apart do not add up to the limit.
        const ranMs = clock.read() - ranBeforeMs;
        const heldMs = awakeMs() - startedAt - ranMs;
        lostMs = Math.max(0, lostMs - (meter.spent.steps > steps ? ranMs : 0)) + heldMs;
        if (lostMs >= maxWaitMs) throw waitedTooLong('the agent keeps giving up on it');
        this.post([{ type: 'provider-wait', reason: 'the agent gave up on the provider, and will be started again' }]);
        const pauseMs = Math.min(waitMs, maxWaitMs - lostMs);
        await setTimeout(pauseMs, undefined, { signal: stopper.signal }).catch(() => undefined);
        if (stopper.signal.aborted) return null;
        lostMs += pauseMs;
      } else if (resumed && exitCode !== 0 && meter.spent.steps === steps) {
        output.session = null; // The session did not survive.
      } else {
        return exitCode;
      }
    }
  }

  /** The exit code is `null` if Pawl ended the agent. */
  private async runAgent(): Promise<{ exitCode: number | null; starved: boolean }> {
    const { context, box, order, clock, output, observer, step } = this;
    const sandbox = await (step ?? box).open(this.stopper.signal);
    const gateway = (box.gateway = this.meter.openGateway(step?.allowHosts));
    try {
      const gatewayEnv = sandbox.gatewayUrl ? gateway.env(sandbox.gatewayUrl) : {};
      const launched = await prepareLaunch(context, sandbox, {
        round: order.round,
        session: output.session,
        gatewayEnv,
      });
      const ended = new AbortController();
      const signal = AbortSignal.any([this.stopper.signal, ended.signal]);
      clock.hold('not running', false);
      const report = (events: EventBody[]): void => this.report(events);
      const watching = watchAgent({
        sandbox,
        launched,
        observer,
        clock,
        allowanceMs: this.allowanceMs,
        signal,
        report,
        recorded: () => this.outbox.recorded(signal),
      }).finally(() => ended.abort());
      const exit = sandbox
        .run(launched.command, { env: launched.env, signal, ...output.handlers() })
        .then((exitCode) => (signal.aborted ? null : exitCode))
        .finally(() => {
          clock.hold('not running', true);
          ended.abort();
        });
      await Promise.allSettled([watching, exit]);
      await watching;
      const exitCode = await exit;
      // Closing settles the calls that the agent left open.
      await gateway.close();
      return { exitCode, starved: gateway.starved };
    } finally {
      await gateway.close();
      clock.hold('provider', false);
    }
  }

  private report(events: EventBody[]): void {
    checkDisk(this.context.deps.run.path);
    const heartbeatDue = this.clock.read() - this.outbox.postedMs >= HEARTBEAT_MS;
    if (events.length > 0 || heartbeatDue || this.output.hasNewSession) this.post(events);
  }

  private post(events: EventBody[]): void {
    this.outbox.post(this.clock.read(), [...this.output.news(), ...events]);
  }
}
