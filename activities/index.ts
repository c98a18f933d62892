import { pageOf, type FrontierPage } from '../dags/frontier-pages.js';
import type { Standing } from '../dags/standing.js';
import { jobAddress } from '../traces/state/jobs.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { Trace } from '../traces/trace.js';
import { testBaselines } from './baselines/index.js';
import { pack, unpack, type Entry } from './trial/entries.js';
import { feedbackFor } from './feedback/index.js';
import type { CheckpointOrder } from './grading/grader.js';
import { jobActivities, type JobActivities } from './dispatch/index.js';
import { Kit, packed } from './kit.js';
import { prepare } from './trial/prepare.js';
import type { TrialRegistry, TrialAddress } from './trial/registry.js';
import { adoptTurn, rollBack } from './trial/rewind.js';
import type { RoundOrder } from './round/round.js';
import { rulesOf, type Rules } from './trial/rules.js';
import { preparedOnce, testedOnce } from './trial/shared-start.js';

export interface LoadedTrial {
  standing: Standing;
  rules: Rules;
  frontier: FrontierPage;
  broken: number;
}

/** None writes to a trace but `append`: the others return entries for the workflow. */
export interface Activities extends JobActivities {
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
  nextSteps(this: void, address: TrialAddress): Promise<unknown[]>;
  runStep(this: void, address: TrialAddress, step: unknown): Promise<Entry[]>;
  closeTrial(this: void, address: TrialAddress): Promise<void>;
}

export function createActivities(registry: TrialRegistry): Activities {
  const kit = new Kit(registry);
  return {
    ...jobActivities(kit),

    nextSteps: (address) => kit.atTrial(address, async (runtime) => (await runtime.procedureSteps()).next()),

    runStep: (address, step) => kit.entriesOf(address, async (runtime) => (await runtime.procedureSteps()).run(step)),

    claimWorker: (address) => kit.inRun(address, () => registry.claim(address)),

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
      kit.atTrial(address, (runtime) =>
        preparedOnce(runtime.context, async () =>
          packed(await runtime.inTester((signal) => prepare(runtime.context, signal)), runtime),
        ),
      ),

    watchRound: (address, order) => kit.entriesOf(address, (runtime) => runtime.watchRound(order)),

    interruptRound: (address, ranMs) => kit.entriesOf(address, (runtime) => runtime.interruptRound(ranMs)),

    testCheckpoint: (address, order) =>
      kit.atTrial(address, (runtime) =>
        testedOnce(runtime.context, order, async () => {
          const { events, ...changes } = await runtime.grading((grader, signal) => grader.checkpoint(order, signal));
          return { entries: await packed(events, runtime), ...changes };
        }),
      ),

    testEndState: (address, options) =>
      kit.atTrial(address, async (runtime) => {
        const endState = await runtime.grading((grader, signal) => grader.endState(signal, options));
        const baselines = await testBaselines(runtime.context, (work) => runtime.inTester(work));
        return pack({ ...endState, ...baselines }, runtime.context.store.blobs);
      }),

    giveFeedback: (address) =>
      kit.entriesOf(address, async (runtime) => {
        const { text, calls } = await runtime.inTester((signal) => feedbackFor(runtime.context, signal));
        return [...calls, { type: 'feedback', round: runtime.context.record.standing.rounds + 1, text }];
      }),

    unrecordedCalls: (address) => kit.entriesOf(address, ({ context }) => Promise.resolve(context.takeGraderCalls())),

    rollBack: (address) => kit.entriesOf(address, ({ context }) => rollBack(context)),

    adoptTurn: (address) => kit.entriesOf(address, ({ context }) => adoptTurn(context)),

    async closeTrial(address) {
      await kit.atTrial(address, (runtime) => runtime.close());
      await registry.forget(address);
    },
  };
}

function traceAt(run: RunFolder, { trial, job }: TrialAddress): Trace {
  return run.trace(job === undefined ? trial : jobAddress(trial, job));
}
