import { Context } from '@temporalio/activity';
import { pageOf, type FrontierPage } from '../dags/frontier-pages.js';
import { jsonPage, type Page } from '../dags/pages.js';
import type { Standing } from '../dags/standing.js';
import type { EventBody } from '../traces/events.js';
import { jobAddress } from '../traces/state/jobs.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { Trace } from '../traces/trace.js';
import { testBaselines } from './baselines/index.js';
import { endsBriefly, preparesBriefly } from './trial/brief.js';
import { pack, unpack, type Entry } from './trial/entries.js';
import { feedbackFor } from './feedback/index.js';
import type { CheckpointOrder, Graded } from './grading/grader.js';
import { backlogState } from './dispatch/backlog-state.js';
import { jobStart, type JobOrder } from './dispatch/job-events.js';
import { despiteOutages } from './trial/outages.js';
import type { TrialRuntime } from './trial/runtime.js';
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

type Activity<Args extends unknown[], Result> = (address: TrialAddress, ...args: Args) => Promise<Result>;

/**
 * Activities return entries, and the workflow has `append` write them. The one other writer of a trace is `openJob`,
 * which begins the trace of a job.
 */
export interface Activities {
  claimWorker: Activity<[], string>;
  loadTrial: Activity<[], LoadedTrial>;
  loadFrontier: Activity<[from: number], FrontierPage>;
  append: Activity<[seq: number, entries: Entry[]], boolean>;
  prepareTrial: Activity<[], Entry[]>;
  /** These two give `null`, and do nothing, if the step might take long. */
  prepareIfBrief: Activity<[], Entry[] | null>;
  endStateIfBrief: Activity<[], Entry | null>;
  closeTrial: Activity<[], void>;

  watchRound: Activity<[order: RoundOrder], Entry[]>;
  interruptRound: Activity<[ranMs: number], Entry[]>;
  giveFeedback: Activity<[], Entry[]>;
  rollBack: Activity<[], Entry[]>;
  adoptTurn: Activity<[], Entry[]>;

  testCheckpoint: Activity<[order: CheckpointOrder], { entries: Entry[] } & Omit<Graded, 'events'>>;
  testEndState: Activity<[options: { bisect: boolean }], Entry>;
  unrecordedCalls: Activity<[], Entry[]>;

  loadBacklog: Activity<[from: number], Page>;
  startJob: Activity<[order: JobOrder], Entry[]>;
  openJob: Activity<[round: number], void>;
  endJob: Activity<[round: number], Entry[]>;
  mergeJob: Activity<[round: number], { entries: Entry[]; claimed: number[] }>;

  nextSteps: Activity<[], unknown[]>;
  runStep: Activity<[step: unknown], Entry[]>;
}

export function createActivities(registry: TrialRegistry): Activities {
  const runOf = async ({ run }: TrialAddress): Promise<RunFolder> => (await registry.setup.depsOf(run)).run;

  async function traceOf(address: TrialAddress): Promise<Trace> {
    const { trial, job } = address;
    return (await runOf(address)).trace(job === undefined ? trial : jobAddress(trial, job));
  }

  /** Lends `work` the trial's runtime on this worker. */
  async function withRuntime<Result>(
    address: TrialAddress,
    work: (runtime: TrialRuntime) => Promise<Result>,
  ): Promise<Result> {
    const { cancellationSignal } = Context.current();
    // A run that cannot be opened must leave nothing in the registry.
    await runOf(address);
    return registry.use(address, (runtime) => despiteOutages(runtime.context, cancellationSignal, () => work(runtime)));
  }

  return {
    claimWorker: (address) => registry.claim(address),

    async loadTrial(address) {
      const record = await (await traceOf(address)).read();
      const { standing, line } = record;
      const frontier = pageOf(line.ledger.frontier, 0);
      return { standing, rules: rulesOf(record), frontier, broken: record.openRegressions().length };
    },

    loadFrontier: async (address, from) => pageOf((await (await traceOf(address)).read()).line.ledger.frontier, from),

    async append(address, seq, entries) {
      const { blobs } = (await runOf(address)).store;
      return (await traceOf(address)).append(seq, await Promise.all(entries.map((entry) => unpack(entry, blobs))));
    },

    prepareTrial: (address) => withRuntime(address, prepareTrial),
    prepareIfBrief: (address) =>
      withRuntime(address, async (runtime) => (preparesBriefly(runtime.context) ? prepareTrial(runtime) : null)),
    endStateIfBrief: (address) =>
      withRuntime(address, async (runtime) =>
        (await endsBriefly(runtime.context)) ? testEndState(runtime, { bisect: false }) : null,
      ),

    async closeTrial(address) {
      await withRuntime(address, (runtime) => runtime.close());
      await registry.forget(address);
    },

    watchRound: (address, order) =>
      withRuntime(address, async (runtime) => entriesOf(runtime, await runtime.watchRound(order))),
    interruptRound: (address, ranMs) =>
      withRuntime(address, async (runtime) => entriesOf(runtime, await runtime.interruptRound(ranMs))),
    giveFeedback: (address) => withRuntime(address, giveFeedback),
    rollBack: (address) => withRuntime(address, async (runtime) => entriesOf(runtime, await rollBack(runtime.context))),
    adoptTurn: (address) =>
      withRuntime(address, async (runtime) => entriesOf(runtime, await adoptTurn(runtime.context))),

    testCheckpoint: (address, order) => withRuntime(address, (runtime) => testCheckpoint(runtime, order)),
    testEndState: (address, options) => withRuntime(address, (runtime) => testEndState(runtime, options)),
    unrecordedCalls: (address) =>
      withRuntime(address, (runtime) => entriesOf(runtime, runtime.context.takeGraderCalls())),

    loadBacklog: (address, from) =>
      withRuntime(address, ({ context }) => Promise.resolve(jsonPage(backlogState(context), from))),
    startJob: (address, order) => withRuntime(address, (runtime) => startJob(runtime, order)),
    openJob: (address, round) => withRuntime(address, (runtime) => runtime.parallelAgents.open(round)),
    endJob: (address, round) =>
      withRuntime(address, async (runtime) => entriesOf(runtime, [await runtime.parallelAgents.end(round)])),
    mergeJob: (address, round) => withRuntime(address, (runtime) => mergeJob(runtime, round)),

    nextSteps: (address) => withRuntime(address, async (runtime) => (await runtime.procedureSteps()).next()),
    runStep: (address, step) => withRuntime(address, (runtime) => runStep(runtime, step)),
  };
}

function entriesOf({ context }: TrialRuntime, events: EventBody[]): Promise<Entry[]> {
  return Promise.all(events.map((event) => pack(event, context.store.blobs)));
}

function prepareTrial(runtime: TrialRuntime): Promise<Entry[]> {
  const { context } = runtime;
  return preparedOnce(context, async () => {
    const events = await runtime.inTester((signal) => prepare(context, signal));
    // A fork has its first snapshots from the original.
    return entriesOf(
      runtime,
      events.filter(({ type }) => !context.record.header.fork || type !== 'snapshot'),
    );
  });
}

async function giveFeedback(runtime: TrialRuntime): Promise<Entry[]> {
  const { context } = runtime;
  const { text, calls } = await runtime.inTester((signal) => feedbackFor(context, signal));
  return entriesOf(runtime, [...calls, { type: 'feedback', round: context.record.standing.rounds + 1, text }]);
}

function testCheckpoint(runtime: TrialRuntime, order: CheckpointOrder): ReturnType<Activities['testCheckpoint']> {
  return testedOnce(runtime.context, order, async () => {
    const { events, ...changes } = await runtime.grading((grader, signal) => grader.checkpoint(order, signal));
    return { entries: await entriesOf(runtime, events), ...changes };
  });
}

async function testEndState(runtime: TrialRuntime, options: { bisect: boolean }): Promise<Entry> {
  const endState = await runtime.grading((grader, signal) => grader.endState(signal, options));
  const baselines = await testBaselines(runtime.context, (work) => runtime.inTester(work));
  return pack({ ...endState, ...baselines }, runtime.context.store.blobs);
}

async function startJob(runtime: TrialRuntime, order: JobOrder): Promise<Entry[]> {
  return entriesOf(runtime, await runtime.inTester((signal) => jobStart(runtime.context, order, signal)));
}

async function mergeJob(runtime: TrialRuntime, round: number): ReturnType<Activities['mergeJob']> {
  const events = await runtime.inTester((signal) => runtime.merger.merge(round, signal));
  const units = events.find((event) => event.type === 'merged')?.units ?? [];
  const claimed = units.map((unit) => runtime.context.record.line.positionOf(unit));
  return { entries: await entriesOf(runtime, events), claimed };
}

async function runStep(runtime: TrialRuntime, step: unknown): Promise<Entry[]> {
  const steps = await runtime.procedureSteps();
  return entriesOf(runtime, await steps.run(step));
}
