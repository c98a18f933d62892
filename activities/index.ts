import { heartbeat } from '@temporalio/activity';
import { pageOf, type FrontierPage } from '../dags/frontier-pages.js';
import type { Standing } from '../dags/standing.js';
import type { Limits } from '../dags/stop-rules.js';
import type { EventBody } from '../traces/events.js';
import type { TrialRecord } from '../traces/record.js';
import type { Loop } from '../traces/settings.js';
import { trialResult } from '../traces/trial-result.js';
import type { Deps } from './deps.js';
import { pack, unpack, type Entry } from './entries.js';
import type { CheckpointOrder } from './grader.js';
import { prepare } from './prepare.js';
import type { RoundOrder } from './round.js';
import { Site } from './site.js';
import { Tenancy } from './tenancy.js';

const HEARTBEAT_MS = 5000;

export interface LoadedTrial {
  standing: Standing;
  loop: Loop;
  limits: Limits;
  frontier: FrontierPage;
}

/** Each takes a trial's address. None writes to a trace but `append`: the others return entries for the workflow. */
export interface Activities {
  loadTrial(this: void, trial: string): Promise<LoadedTrial>;
  loadFrontier(this: void, trial: string, from: number): Promise<FrontierPage>;
  append(this: void, trial: string, seq: number, entries: Entry[]): Promise<boolean>;
  prepareTrial(this: void, trial: string): Promise<Entry[]>;
  watchRound(this: void, trial: string, order: RoundOrder): Promise<Entry[]>;
  interruptRound(this: void, trial: string, ranMs: number): Promise<Entry[]>;
  testCheckpoint(this: void, trial: string, order: CheckpointOrder): Promise<{ entry: Entry; flipped: number[] }>;
  testEndState(this: void, trial: string): Promise<Entry>;
  closeTrial(this: void, trial: string): Promise<void>;
}

export function createActivities(deps: Deps): Activities {
  const { run } = deps;
  const { blobs } = run.store;
  const tenancies = new Map<string, Promise<Tenancy>>();

  const recordOf = (trial: string): Promise<TrialRecord> => run.trace(trial).read();
  const packAll = (events: EventBody[]): Promise<Entry[]> => Promise.all(events.map((event) => pack(event, blobs)));

  function tenancyOf(trial: string): Promise<Tenancy> {
    let tenancy = tenancies.get(trial);
    if (!tenancy) {
      tenancy = Site.open(deps, trial).then((site) => new Tenancy(site));
      tenancy.catch(() => tenancies.delete(trial));
      tenancies.set(trial, tenancy);
    }
    return tenancy;
  }

  async function atSite<Result>(trial: string, work: (tenancy: Tenancy) => Promise<Result>): Promise<Result> {
    const pulse = setInterval(heartbeat, HEARTBEAT_MS);
    try {
      return await work(await tenancyOf(trial));
    } finally {
      clearInterval(pulse);
    }
  }

  return {
    async loadTrial(trial) {
      const { standing, header, line } = await recordOf(trial);
      const { loop, agentTimeMs, roundTimeMs, sharesTime, budget } = header.settings;
      const rounds = loop === 'single' ? 1 : header.settings.rounds;
      return {
        standing,
        loop,
        limits: { rounds, agentTimeMs, roundTimeMs, sharesTime, budget },
        frontier: pageOf(line.ledger.frontier, 0),
      };
    },

    loadFrontier: async (trial, from) => pageOf((await recordOf(trial)).line.ledger.frontier, from),

    append: async (trial, seq, entries) =>
      run.trace(trial).append(seq, await Promise.all(entries.map((entry) => unpack(entry, blobs)))),

    prepareTrial: (trial) =>
      atSite(trial, (tenancy) => tenancy.inTester((signal) => prepare(tenancy.site, signal))).then(packAll),

    watchRound: (trial, order) => atSite(trial, (tenancy) => tenancy.watchRound(order)).then(packAll),

    interruptRound: (trial, ranMs) => atSite(trial, (tenancy) => tenancy.interruptRound(ranMs)).then(packAll),

    testCheckpoint: (trial, order) =>
      atSite(trial, async (tenancy) => {
        const { event, flipped } = await tenancy.grading((grader, signal) => grader.checkpoint(order, signal));
        return { entry: await pack(event, blobs), flipped };
      }),

    testEndState: (trial) =>
      atSite(trial, async (tenancy) => pack(await tenancy.grading((grader, signal) => grader.endState(signal)), blobs)),

    async closeTrial(trial) {
      const record = await recordOf(trial);
      if (record.standing.stop !== null) await run.writeJson(`${trial}/result.json`, trialResult(record));
      await atSite(trial, (tenancy) => tenancy.close());
      tenancies.delete(trial);
      run.release(trial);
    },
  };
}
