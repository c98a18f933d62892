import type { Bench } from '../checks/bench.js';
import type { UnitReport } from '../dags/verdicts.js';
import type { EventBody, EventOf, ProtectedChange, UnitChange, UpstreamChange } from '../traces/events.js';
import { alters, changeBetween } from '../traces/unit-changes.js';
import { upstreamChange } from '../traces/upstream.js';
import { bisectSkipped } from './bisect.js';
import { changedFilesBetween } from './changed-files.js';
import { measureWork } from './measure-work.js';
import { recheck } from './recheck.js';
import type { Site } from './site.js';
import { Subjects } from './subjects.js';
import { TestLogs } from './test-logs.js';

const MAX_PROTECTED_CHANGES = 200;

export type CheckpointOrder = Pick<EventOf<'checkpoint'>, 'checkpoint' | 'parent' | 'snapshot'>;

export interface Graded {
  /** The checkpoint, after anything that had to be said of how it was made. */
  events: EventBody[];
  /** The units that pass and did not at the parent, and the reverse. */
  flipped: number[];
  /** How many obligations do not hold at it. */
  broken: number;
}

/** Joins the tester, which knows no ledger, to the ledger, which says what is to be tested. */
export class Grader {
  private constructor(
    private readonly site: Site,
    private readonly subjects: Subjects,
  ) {}

  static async open(site: Site, signal: AbortSignal): Promise<Grader> {
    return new Grader(site, await Subjects.open(site, signal));
  }

  /** Tests every released unit, and those that their passing releases, on one snapshot. */
  async checkpoint(order: CheckpointOrder, signal: AbortSignal): Promise<Graded> {
    const { record, task } = this.site;
    const { ledger, reports } = record.line;
    const snapshot = record.waiting.get(order.snapshot)!;
    const subject = task.prd
      ? await this.subjects.toJudge(snapshot.tree, order.checkpoint, signal)
      : await this.subjects.toTest(snapshot, signal);
    const logs = new TestLogs(this.site, `checkpoint-${order.checkpoint}`);
    const frontier = ledger.frontier.copy();
    const changes = new Map<number, UnitChange>();
    const slipping = new Map<number, string[]>();
    const open = record.openRegressions();
    const now = new Map<string, UnitReport>();
    let upstream: UpstreamChange | undefined;

    await subject.withBench(async (bench) => {
      for (const due of frontier.sweep(order.checkpoint)) {
        bench.expect?.(due.map((unit) => task.units[unit]!));
        for (const unit of due) {
          const { report, log } = await bench.run(task.units[unit]!);
          const passes = ledger.passes(unit, report);
          frontier.mark(unit, passes, order.checkpoint);
          if (open.length > 0) now.set(task.units[unit]!.id, report);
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
    for (const [unit, again] of await recheck(subject, task.units, slipping)) changes.get(unit)!.recheck = again;

    const protectedChanges = this.notYetRecorded(subject.overruled);
    const flipped = frontier.units.flatMap(({ tested, passing }, unit) =>
      tested && passing !== ledger.frontier.units[unit]!.passing ? [unit] : [],
    );
    const units = [...changes.values()];
    const broke =
      slipping.size > 0 ||
      flipped.some((unit) => !frontier.units[unit]!.passing) ||
      units.some(({ recheck }) => recheck);
    const changedFiles = broke
      ? await changedFilesBetween(this.site, record.line.head!.tree, snapshot.tree)
      : undefined;
    const stillBroken = open.filter(({ unit, test }) => now.get(unit)?.tests.get(test) !== 'passed');
    const broken = stillBroken.length + [...slipping.values()].flat().length;
    const judged = (await subject.jury?.events((log) => logs.keep(log))) ?? [];
    return {
      events: [...judged, { type: 'checkpoint', ...order, units, protectedChanges, changedFiles, upstream }],
      flipped,
      broken,
    };
  }

  /** Runs the sealed units once at the last checkpoint, which releases nothing, and measures the agent's own work. */
  async endState(signal: AbortSignal, { bisect = true } = {}): Promise<EventOf<'end-state'>> {
    const { record, task } = this.site;
    const subject = await this.subjects.toTest({ ...record.lastSnapshot, tree: record.line.head!.tree }, signal);
    const logs = new TestLogs(this.site, 'end-state');
    const units: UnitChange[] = [];
    const sealed = record.line.ledger.frontier.sealed().map((position) => task.units[position]!);
    const runSealed = async (bench: Bench): Promise<void> => {
      bench.expect?.(sealed);
      for (const unit of sealed) {
        const { report, log } = await bench.run(unit);
        units.push({ ...changeBetween(unit.id, undefined, report), log: await logs.keep(log) });
      }
    };
    if (sealed.length > 0) await subject.withBench(runSealed);
    const bisected = bisect ? await bisectSkipped(this.site, this.subjects, signal) : [];
    return {
      type: 'end-state',
      units,
      ...(bisected.length > 0 && { bisected }),
      ...(await measureWork(this.site, signal)),
    };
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
