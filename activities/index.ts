import { Context } from '@temporalio/activity';
import { pageOf, type FrontierPage } from '../dags/frontier-pages.js';
import type { Probe } from '../dags/probe-plan.js';
import type { Standing } from '../dags/standing.js';
import type { Limits } from '../dags/stop-rules.js';
import type { EventBody, EventOf } from '../traces/events.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { Loop } from '../traces/settings.js';
import { pack, unpack, type Entry } from './entries.js';
import type { CheckpointOrder } from './grader.js';
import { afterOutage } from './outages.js';
import { prepare } from './prepare.js';
import type { Residents, TrialAddress } from './residents.js';
import type { RoundOrder } from './round.js';
import type { Tenancy } from './tenancy.js';

const HEARTBEAT_MS = 1000;

export interface LoadedTrial {
  standing: Standing;
  loop: Loop;
  limits: Limits;
  frontier: FrontierPage;
  /** Set if commits take the place of an agent. */
  history?: { job: 'audit' | 'mine'; lanes: number };
}

/** None writes to a trace but `append`: the others return entries for the workflow. */
export interface Activities {
  claimWorker(this: void, address: TrialAddress): Promise<string>;
  loadTrial(this: void, address: TrialAddress): Promise<LoadedTrial>;
  loadFrontier(this: void, address: TrialAddress, from: number): Promise<FrontierPage>;
  append(this: void, address: TrialAddress, seq: number, entries: Entry[]): Promise<boolean>;
  prepareTrial(this: void, address: TrialAddress): Promise<Entry[]>;
  watchRound(this: void, address: TrialAddress, order: RoundOrder): Promise<Entry[]>;
  interruptRound(this: void, address: TrialAddress, ranMs: number): Promise<Entry[]>;
  testCheckpoint(
    this: void,
    address: TrialAddress,
    order: CheckpointOrder,
  ): Promise<{ entry: Entry; flipped: number[] }>;
  testEndState(this: void, address: TrialAddress): Promise<Entry>;
  nextProbes(this: void, address: TrialAddress): Promise<Probe[]>;
  probeCommit(this: void, address: TrialAddress, probe: Probe): Promise<Entry>;
  nextCommits(this: void, address: TrialAddress): Promise<Entry[]>;
  mineTask(this: void, address: TrialAddress): Promise<Entry[]>;
  closeTrial(this: void, address: TrialAddress): Promise<void>;
}

export function createActivities(residents: Residents): Activities {
  /** Temporal takes a worker that stops beating for lost. */
  async function inRun<Result>(address: TrialAddress, work: (run: RunFolder) => Promise<Result>): Promise<Result> {
    const context = Context.current();
    const pulse = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    try {
      return await work((await residents.setup.depsOf(address.run)).run);
    } finally {
      clearInterval(pulse);
    }
  }

  function atSite<Result>(address: TrialAddress, work: (tenancy: Tenancy) => Promise<Result>): Promise<Result> {
    const { cancellationSignal } = Context.current();
    const minding = (tenancy: Tenancy): Promise<Result> =>
      work(tenancy).catch(async (failure) => {
        throw await afterOutage(failure, tenancy.site, cancellationSignal);
      });
    return inRun(address, () => residents.visit(address, minding));
  }

  function entriesOf(address: TrialAddress, work: (tenancy: Tenancy) => Promise<EventBody[]>): Promise<Entry[]> {
    return atSite(address, async (tenancy) =>
      Promise.all((await work(tenancy)).map((event) => pack(event, tenancy.site.store.blobs))),
    );
  }

  return {
    claimWorker: (address) => inRun(address, () => residents.claim(address)),

    loadTrial: (address) =>
      inRun(address, async (run) => {
        const { standing, header, line } = await run.trace(address.trial).read();
        const history = header.history && { job: header.history.job.kind, lanes: header.history.lanes };
        return { standing, ...loopOf(header), frontier: pageOf(line.ledger.frontier, 0), history };
      }),

    loadFrontier: (address, from) =>
      inRun(address, async (run) => pageOf((await run.trace(address.trial).read()).line.ledger.frontier, from)),

    append: (address, seq, entries) =>
      inRun(address, async (run) =>
        run.trace(address.trial).append(seq, await Promise.all(entries.map((entry) => unpack(entry, run.store.blobs)))),
      ),

    prepareTrial: (address) =>
      entriesOf(address, (tenancy) => tenancy.inTester((signal) => prepare(tenancy.site, signal))),

    watchRound: (address, order) => entriesOf(address, (tenancy) => tenancy.watchRound(order)),

    interruptRound: (address, ranMs) => entriesOf(address, (tenancy) => tenancy.interruptRound(ranMs)),

    testCheckpoint: (address, order) =>
      atSite(address, async (tenancy) => {
        const { event, flipped } = await tenancy.grading((grader, signal) => grader.checkpoint(order, signal));
        return { entry: await pack(event, tenancy.site.store.blobs), flipped };
      }),

    testEndState: (address) =>
      atSite(address, async (tenancy) =>
        pack(await tenancy.grading((grader, signal) => grader.endState(signal)), tenancy.site.store.blobs),
      ),

    nextProbes: (address) => atSite(address, async (tenancy) => (await tenancy.historian()).nextProbes()),

    probeCommit: (address, probe) => atSite(address, async (tenancy) => (await tenancy.historian()).probe(probe)),

    nextCommits: (address) => entriesOf(address, async (tenancy) => (await tenancy.historian()).nextCommits()),

    mineTask: (address) => entriesOf(address, async (tenancy) => (await tenancy.historian()).mine()),

    async closeTrial(address) {
      await atSite(address, (tenancy) => tenancy.close());
      await residents.forget(address);
    },
  };
}

function loopOf({ task, settings }: EventOf<'started'>): Pick<LoadedTrial, 'loop' | 'limits'> {
  const { loop, rounds, agentTimeMs, roundTimeMs, sharesTime, budget } = settings;
  const limits = { rounds: loop === 'single' ? 1 : rounds, agentTimeMs, roundTimeMs, sharesTime, budget };
  // Each step of a Harbor task is a round, with a time limit of its own.
  if (task.format === 'harbor')
    return { loop: 'ralph', limits: { ...limits, rounds: 0, agentTimeMs: Number.MAX_SAFE_INTEGER } };
  return { loop, limits };
}
