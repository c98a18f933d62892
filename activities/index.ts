import { Context } from '@temporalio/activity';
import { pageOf, type FrontierPage } from '../dags/frontier-pages.js';
import type { Probe } from '../dags/probe-plan.js';
import type { Standing } from '../dags/standing.js';
import type { Stop } from '../dags/steps.js';
import type { EventBody } from '../traces/events.js';
import { jobAddress } from '../traces/jobs.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { Trace } from '../traces/trace.js';
import { pack, unpack, type Entry } from './entries.js';
import { feedbackFor } from './feedback/index.js';
import type { CheckpointOrder } from './grader.js';
import { afterOutage } from './outages.js';
import { prepare } from './prepare.js';
import type { Residents, TrialAddress } from './residents.js';
import { adoptTurn, rollBack } from './rewind.js';
import type { RoundOrder } from './round.js';
import { rulesOf, type Rules } from './rules.js';
import type { Tenancy } from './tenancy.js';

const HEARTBEAT_MS = 1000;

export interface LoadedTrial {
  standing: Standing;
  rules: Rules;
  frontier: FrontierPage;
  broken: number;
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
  ): Promise<{ entry: Entry; flipped: number[]; broken: number }>;
  testEndState(this: void, address: TrialAddress): Promise<Entry>;
  giveFeedback(this: void, address: TrialAddress): Promise<Entry[]>;
  rollBack(this: void, address: TrialAddress): Promise<Entry[]>;
  adoptTurn(this: void, address: TrialAddress): Promise<Entry[]>;
  nextJob(this: void, address: TrialAddress): Promise<Entry[] | Stop>;
  openJob(this: void, address: TrialAddress, round: number): Promise<void>;
  endJob(this: void, address: TrialAddress, round: number): Promise<Entry>;
  mergeJob(this: void, address: TrialAddress, round: number): Promise<Entry[]>;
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
    return atSite(address, async (tenancy) => packed(await work(tenancy), tenancy));
  }

  return {
    claimWorker: (address) => inRun(address, () => residents.claim(address)),

    loadTrial: (address) =>
      inRun(address, async (run) => {
        const record = await traceAt(run, address).read();
        const { standing, header, line } = record;
        return {
          standing,
          rules: rulesOf(header),
          frontier: pageOf(line.ledger.frontier, 0),
          broken: record.openRegressions().length,
        };
      }),

    loadFrontier: (address, from) =>
      inRun(address, async (run) => pageOf((await traceAt(run, address).read()).line.ledger.frontier, from)),

    append: (address, seq, entries) =>
      inRun(address, async (run) =>
        traceAt(run, address).append(seq, await Promise.all(entries.map((entry) => unpack(entry, run.store.blobs)))),
      ),

    prepareTrial: (address) =>
      entriesOf(address, (tenancy) => tenancy.inTester((signal) => prepare(tenancy.site, signal))),

    watchRound: (address, order) => entriesOf(address, (tenancy) => tenancy.watchRound(order)),

    interruptRound: (address, ranMs) => entriesOf(address, (tenancy) => tenancy.interruptRound(ranMs)),

    testCheckpoint: (address, order) =>
      atSite(address, async (tenancy) => {
        const { event, ...changes } = await tenancy.grading((grader, signal) => grader.checkpoint(order, signal));
        return { entry: await pack(event, tenancy.site.store.blobs), ...changes };
      }),

    testEndState: (address) =>
      atSite(address, async (tenancy) =>
        pack(await tenancy.grading((grader, signal) => grader.endState(signal)), tenancy.site.store.blobs),
      ),

    giveFeedback: (address) =>
      entriesOf(address, async (tenancy) => {
        const { text, calls } = await tenancy.inTester((signal) => feedbackFor(tenancy.site, signal));
        return [...calls, { type: 'feedback', round: tenancy.site.record.standing.rounds + 1, text }];
      }),

    rollBack: (address) => entriesOf(address, ({ site }) => rollBack(site)),

    adoptTurn: (address) => entriesOf(address, ({ site }) => adoptTurn(site)),

    nextJob: (address) =>
      atSite(address, async (tenancy) => {
        const next = await tenancy.inTester((signal) => tenancy.foreman.nextJob(signal));
        return typeof next === 'string' ? next : packed(next, tenancy);
      }),

    openJob: (address, round) => atSite(address, (tenancy) => tenancy.crew.open(round)),

    endJob: (address, round) =>
      atSite(address, async (tenancy) => pack(await tenancy.crew.end(round), tenancy.site.store.blobs)),

    mergeJob: (address, round) =>
      entriesOf(address, (tenancy) => tenancy.inTester((signal) => tenancy.foreman.merge(round, signal))),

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

function packed(events: EventBody[], { site }: Tenancy): Promise<Entry[]> {
  return Promise.all(events.map((event) => pack(event, site.store.blobs)));
}

function traceAt(run: RunFolder, { trial, job }: TrialAddress): Trace {
  return run.trace(job === undefined ? trial : jobAddress(trial, job));
}
