import { pageOf, type FrontierPage } from '../dags/frontier-pages.js';
import type { Standing } from '../dags/standing.js';
import { jobAddress } from '../traces/jobs.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { Trace } from '../traces/trace.js';
import { testBaselines } from './baselines/index.js';
import { pack, unpack, type Entry } from './entries.js';
import { feedbackFor } from './feedback/index.js';
import type { CheckpointOrder } from './grader.js';
import { historyActivities, type HistoryActivities } from './history/index.js';
import { jobActivities, type JobActivities } from './jobs/index.js';
import { judgeActivities, type JudgeActivities } from './judge/index.js';
import { Kit, packed } from './kit.js';
import { prepare } from './prepare.js';
import type { Residents, TrialAddress } from './residents.js';
import { adoptTurn, rollBack } from './rewind.js';
import type { RoundOrder } from './round.js';
import { rulesOf, type Rules } from './rules.js';
import { preparedOnce, testedOnce } from './shared-start.js';
import { tuneActivities, type TuneActivities } from './tune/index.js';

export interface LoadedTrial {
  standing: Standing;
  rules: Rules;
  frontier: FrontierPage;
  broken: number;
}

/** None writes to a trace but `append`: the others return entries for the workflow. */
export interface Activities extends JobActivities, HistoryActivities, JudgeActivities, TuneActivities {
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
  ): Promise<{ entries: Entry[]; flipped: number[]; broken: number }>;
  testEndState(this: void, address: TrialAddress, options: { bisect: boolean }): Promise<Entry>;
  giveFeedback(this: void, address: TrialAddress): Promise<Entry[]>;
  unrecordedCalls(this: void, address: TrialAddress): Promise<Entry[]>;
  rollBack(this: void, address: TrialAddress): Promise<Entry[]>;
  adoptTurn(this: void, address: TrialAddress): Promise<Entry[]>;
  closeTrial(this: void, address: TrialAddress): Promise<void>;
}

export function createActivities(residents: Residents): Activities {
  const kit = new Kit(residents);
  return {
    ...jobActivities(kit),
    ...historyActivities(kit),
    ...judgeActivities(kit),
    ...tuneActivities(kit),

    claimWorker: (address) => kit.inRun(address, () => residents.claim(address)),

    loadTrial: (address) =>
      kit.inRun(address, async (run) => {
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
      kit.inRun(address, async (run) => pageOf((await traceAt(run, address).read()).line.ledger.frontier, from)),

    append: (address, seq, entries) =>
      kit.inRun(address, async (run) =>
        traceAt(run, address).append(seq, await Promise.all(entries.map((entry) => unpack(entry, run.store.blobs)))),
      ),

    prepareTrial: (address) =>
      kit.atSite(address, (tenancy) =>
        preparedOnce(tenancy.site, async () =>
          packed(await tenancy.inTester((signal) => prepare(tenancy.site, signal)), tenancy),
        ),
      ),

    watchRound: (address, order) => kit.entriesOf(address, (tenancy) => tenancy.watchRound(order)),

    interruptRound: (address, ranMs) => kit.entriesOf(address, (tenancy) => tenancy.interruptRound(ranMs)),

    testCheckpoint: (address, order) =>
      kit.atSite(address, (tenancy) =>
        testedOnce(tenancy.site, order, async () => {
          const { events, ...changes } = await tenancy.grading((grader, signal) => grader.checkpoint(order, signal));
          return { entries: await packed(events, tenancy), ...changes };
        }),
      ),

    testEndState: (address, options) =>
      kit.atSite(address, async (tenancy) => {
        const endState = await tenancy.grading((grader, signal) => grader.endState(signal, options));
        const baselines = await testBaselines(tenancy.site, (work) => tenancy.inTester(work));
        return pack({ ...endState, ...baselines }, tenancy.site.store.blobs);
      }),

    giveFeedback: (address) =>
      kit.entriesOf(address, async (tenancy) => {
        const { text, calls } = await tenancy.inTester((signal) => feedbackFor(tenancy.site, signal));
        return [...calls, { type: 'feedback', round: tenancy.site.record.standing.rounds + 1, text }];
      }),

    unrecordedCalls: (address) => kit.entriesOf(address, ({ site }) => Promise.resolve(site.takeGraderCalls())),

    rollBack: (address) => kit.entriesOf(address, ({ site }) => rollBack(site)),

    adoptTurn: (address) => kit.entriesOf(address, ({ site }) => adoptTurn(site)),

    async closeTrial(address) {
      await kit.atSite(address, (tenancy) => tenancy.close());
      await residents.forget(address);
    },
  };
}

function traceAt(run: RunFolder, { trial, job }: TrialAddress): Trace {
  return run.trace(job === undefined ? trial : jobAddress(trial, job));
}
