import type { Bench, UnitRun } from '../checks/bench.js';
import type { Recheck } from '../dags/verdicts.js';
import { changes as treeChanges } from '../store/tree.js';
import type { EventBody, EventOf, ProtectedChange, UnitChange, UpstreamChange } from '../traces/events.js';
import { alters, changeBetween } from '../traces/unit-changes.js';
import { upstreamChange } from '../traces/upstream.js';
import { LiveBench } from './live-bench.js';
import { measureWork } from './measure-work.js';
import type { Jury } from './prd/jury.js';
import type { Site } from './site.js';
import { TestRig } from './test-rig.js';

const MAX_PROTECTED_CHANGES = 200;
const MAX_CHANGED_FILES = 200;

export type CheckpointOrder = Pick<EventOf<'checkpoint'>, 'checkpoint' | 'parent' | 'snapshot'>;

export interface Graded {
  /** The checkpoint, after anything that had to be said of how it was made. */
  events: EventBody[];
  /** The units that pass and did not at the parent, and the reverse. */
  flipped: number[];
  /** How many obligations do not hold at it. */
  broken: number;
}

type Answers = Pick<Bench, 'run'> & Partial<Bench>;

/** One snapshot, ready to be tested. */
interface Subject {
  withBench(work: (bench: Answers) => Promise<void>): Promise<void>;
  /** How often a failing test may be run again. */
  rechecks: number;
  overruled: ProtectedChange[];
  /** For a PRD task. */
  jury?: Jury;
}

/** Joins the tester, which knows no ledger, to the ledger, which says what is to be tested. */
export class Grader {
  private jury: Jury | undefined;

  private constructor(
    private readonly site: Site,
    /** `null` for a Harbor task, whose tests have run by the time of its snapshot. */
    private readonly rig: TestRig | null,
  ) {}

  static async open(site: Site, signal: AbortSignal): Promise<Grader> {
    return new Grader(site, site.task.harbor ? null : await TestRig.open(site, signal));
  }

  /** Tests every released unit, and those that their passing releases, on one snapshot. */
  async checkpoint(order: CheckpointOrder, signal: AbortSignal): Promise<Graded> {
    const { record, task } = this.site;
    const { ledger, reports } = record.line;
    const snapshot = record.waiting.get(order.snapshot)!;
    const subject = task.prd
      ? await this.subjectToJudge(snapshot.tree, order.checkpoint, signal)
      : await this.subjectOf(snapshot.tree, snapshot.grades, signal);
    const logs = new Logs(this.site, `checkpoint-${order.checkpoint}`);
    const frontier = ledger.frontier.copy();
    const changes = new Map<number, UnitChange>();
    const slipping = new Map<number, string[]>();
    const stillBroken = new Set(record.openRegressions());
    let upstream: UpstreamChange | undefined;

    await subject.withBench(async (bench) => {
      for (const due of frontier.sweep(order.checkpoint)) {
        for (const unit of due) {
          const { report, log } = await bench.run(task.units[unit]!);
          const passes = ledger.passes(unit, report);
          frontier.mark(unit, passes, order.checkpoint);
          for (const regression of stillBroken)
            if (regression.unit === task.units[unit]!.id && report.tests.get(regression.test) === 'passed')
              stillBroken.delete(regression);
          const slipped = ledger.slipping(unit, report);
          const change = changeBetween(task.units[unit]!.id, reports.get(unit), report);
          // A criterion that is now unjudged neither holds nor is known to be broken, just as a flaky test.
          if (slipped.length > 0 && subject.jury && report.fault) change.recheck = { flaky: slipped, clean: true };
          else if (slipped.length > 0) slipping.set(unit, slipped);
          // A unit that goes on failing gets a fresh log at each round's end, and not at every checkpoint.
          if (
            alters(reports.get(unit), change) ||
            slipped.length > 0 ||
            (!passes && snapshot.trigger === 'round-end')
          ) {
            changes.set(unit, { ...change, log: await logs.keep(log) });
          }
        }
      }
      if (bench.upstream) upstream = upstreamChange(record.line.upstream, await bench.upstream());
    });
    for (const [unit, recheck] of await this.recheck(slipping, subject)) changes.get(unit)!.recheck = recheck;

    const protectedChanges = this.notYetRecorded(subject.overruled);
    const flipped = frontier.units.flatMap(({ tested, passing }, unit) =>
      tested && passing !== ledger.frontier.units[unit]!.passing ? [unit] : [],
    );
    const units = [...changes.values()];
    const broke =
      slipping.size > 0 ||
      flipped.some((unit) => !frontier.units[unit]!.passing) ||
      units.some(({ recheck }) => recheck);
    const changedFiles = broke ? await this.filesChangedIn(snapshot.tree) : undefined;
    const broken = stillBroken.size + [...slipping.values()].flat().length;
    const judged = (await subject.jury?.events((log) => logs.keep(log))) ?? [];
    return {
      events: [...judged, { type: 'checkpoint', ...order, units, protectedChanges, changedFiles, upstream }],
      flipped,
      broken,
    };
  }

  /** Runs the sealed units once at the last checkpoint, which releases nothing, and measures the agent's own work. */
  async endState(signal: AbortSignal): Promise<EventOf<'end-state'>> {
    const { record, task } = this.site;
    const subject = await this.subjectOf(record.line.head!.tree, record.lastSnapshot!.grades, signal);
    const logs = new Logs(this.site, 'end-state');
    const units: UnitChange[] = [];
    const sealed = record.line.ledger.frontier.sealed().map((position) => task.units[position]!);
    const runSealed = async (bench: Answers): Promise<void> => {
      for (const unit of sealed) {
        const { report, log } = await bench.run(unit);
        units.push({ ...changeBetween(unit.id, undefined, report), log: await logs.keep(log) });
      }
    };
    if (sealed.length > 0) await subject.withBench(runSealed);
    return { type: 'end-state', units, ...(await measureWork(this.site, signal)) };
  }

  private async filesChangedIn(snapshot: string): Promise<string[]> {
    const { record, store } = this.site;
    const changed = treeChanges(await store.trees.load(record.line.head!.tree), await store.trees.load(snapshot));
    return [...changed].slice(0, MAX_CHANGED_FILES).map(({ path }) => path);
  }

  /** Builds and runs units again on a fresh copy, to tell a flaky test from a regression. */
  private async recheck(slipping: Map<number, string[]>, subject: Subject): Promise<Map<number, Recheck>> {
    const rechecks = new Map<number, Recheck>();
    const again = async (bench: Answers): Promise<void> => {
      for (const [unit, tests] of slipping) {
        const { report } = await bench.run(this.site.task.units[unit]!);
        const { flaky = [], clean = false } = rechecks.get(unit) ?? {};
        const passed = tests.filter((test) => report.tests.get(test) === 'passed');
        rechecks.set(unit, { flaky: [...flaky, ...passed], clean: clean || report.fault === null });
        if (passed.length === tests.length) slipping.delete(unit);
        else
          slipping.set(
            unit,
            tests.filter((test) => report.tests.get(test) !== 'passed'),
          );
      }
    };
    for (let tries = 0; tries < subject.rechecks && slipping.size > 0; tries++) await subject.withBench(again);
    return rechecks;
  }

  private async subjectOf(tree: string, grades: string | undefined, signal: AbortSignal): Promise<Subject> {
    const { site, rig } = this;
    if (!rig) return { withBench: async (work) => work(await LiveBench.of(site, grades)), rechecks: 0, overruled: [] };
    const { files, overruled } = rig.filesOf(await site.store.trees.load(tree));
    return { withBench: (work) => rig.withBench(files, signal, work), rechecks: site.settings.recheck, overruled };
  }

  /** Nothing is rechecked: the better of two judgings would be a biased score. */
  private async subjectToJudge(tree: string, checkpoint: number, signal: AbortSignal): Promise<Subject> {
    const { site, rig } = this;
    const { files, overruled } = rig!.filesOf(await site.store.trees.load(tree));
    if (this.jury?.checkpoint !== checkpoint)
      this.jury = new (await import('./prd/jury.js')).Jury(site, rig!, files, checkpoint);
    const { jury } = this;
    return { withBench: (work) => work({ run: (unit) => jury.run(unit, signal) }), rechecks: 0, overruled, jury };
  }

  private notYetRecorded(overruled: ProtectedChange[]): ProtectedChange[] {
    if (overruled.length === 0) return [];
    const key = ({ change, path }: ProtectedChange): string => `${change} ${path}`;
    const recorded = new Set(
      this.site.record.line.checkpoints.flatMap(({ protectedChanges }) => protectedChanges.map(key)),
    );
    return overruled.slice(0, MAX_PROTECTED_CHANGES).filter((change) => !recorded.has(key(change)));
  }
}

/** The logs of one checkpoint. A log that units share is written once. */
class Logs {
  private readonly written = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly folder: string,
  ) {}

  async keep({ name, text }: UnitRun['log']): Promise<string> {
    const key = `${this.site.address}/logs/${this.folder}/${name}.log`;
    if (!this.written.has(key)) await this.site.store.files.write(key, text);
    this.written.add(key);
    return key;
  }
}
