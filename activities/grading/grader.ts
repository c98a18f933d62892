import { NOT_SHOWN, type TestSession } from '../../checks/session.js';
import type { Frontier } from '../../dags/frontier.js';
import type { UnitReport } from '../../dags/verdicts.js';
import type { EventBody, EventOf, ProtectedChange, UnitChange, UpstreamChange } from '../../traces/events.js';
import { alters, changeBetween } from '../../traces/state/unit-changes.js';
import { upstreamChange } from '../../traces/state/upstream.js';
import { bisectSkipped } from './bisect.js';
import { changedFilesBetween } from './changed-files.js';
import { measureWork } from './measure-work.js';
import { recheck } from './recheck.js';
import type { TrialContext } from '../trial/context.js';
import type { Subjects } from './subject.js';
import { TrialTester } from './trial-tester.js';
import { TestLogs } from './test-logs.js';
import { UnitNames } from './unit-names.js';

const MAX_PROTECTED_CHANGES = 200;

export type CheckpointOrder = Pick<EventOf<'checkpoint'>, 'checkpoint' | 'parent' | 'snapshot'>;

export interface Graded {
  /** The checkpoint, after anything that had to be said of how it was made. */
  events: EventBody[];
  /** The units that pass and did not at the parent, and the reverse. */
  flipped: number[];
  /** The units that it retires, if there are any. */
  retired?: number[];
  /** How many obligations do not hold at it. */
  broken: number;
}

/** What the first run of a checkpoint's units showed. */
interface Sweep {
  logs: TestLogs;
  frontier: Frontier;
  changes: Map<number, UnitChange>;
  slipping: Map<number, string[]>;
  /** Each unit's report, by id. */
  now: Map<string, UnitReport>;
  upstream: UpstreamChange | undefined;
}

/** Joins the tester, which knows no ledger, to the ledger, which says what is to be tested. */
export class Grader {
  private readonly names: UnitNames;

  constructor(
    private readonly context: TrialContext,
    private readonly subjects: Subjects,
  ) {
    this.names = new UnitNames(context);
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<Grader> {
    return new Grader(context, await (context.hooks.subjects?.(signal) ?? testerSubjects(context, signal)));
  }

  /** Tests every released unit, and those that their passing releases, on one snapshot. */
  async checkpoint(order: CheckpointOrder, signal: AbortSignal): Promise<Graded> {
    const { record, task } = this.context;
    const { ledger } = record.line;
    const snapshot = record.waiting.get(order.snapshot)!;
    const subject = await this.subjects({ ...snapshot, checkpoint: order.checkpoint }, signal);
    const retiring = record.dueToRetire();
    const retired = retiring.map((id) => record.line.positionOf(id));
    const { logs, frontier, changes, slipping, now, upstream } = await this.names.withSession(subject, (session) =>
      this.sweep(session, order, retired),
    );
    for (const [unit, again] of await recheck(subject, this.names, task.units, slipping))
      changes.get(unit)!.recheck = again;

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
      ? await changedFilesBetween(this.context, record.line.head!.tree, snapshot.tree)
      : undefined;
    const stillBroken = record
      .openRegressions()
      .filter(({ unit, test }) => !retiring.includes(unit) && now.get(unit)?.tests.get(test) !== 'passed');
    const broken = stillBroken.length + [...slipping.values()].flat().length;
    const notes = (await subject.events?.((log) => logs.keep(log))) ?? [];
    const event = { type: 'checkpoint' as const, ...order, units, protectedChanges, changedFiles, upstream };
    if (retired.length === 0) return { events: [...notes, event], flipped, broken };
    return { events: [...notes, { ...event, retired: retiring }], flipped, retired, broken };
  }

  /** Runs the sealed units once at the last checkpoint, which releases nothing, and measures the agent's own work. */
  async endState(signal: AbortSignal, { bisect = true } = {}): Promise<EventOf<'end-state'>> {
    const { record, task } = this.context;
    const last = { ...record.lastSnapshot, tree: record.line.head!.tree };
    const sealed = record.line.ledger.frontier
      .sealed()
      .map((position) => task.units[position]!)
      .filter(({ id }) => !record.line.isRetired(id));
    const runSealed = async (session: TestSession): Promise<UnitChange[]> => {
      const logs = new TestLogs(this.context, 'end-state');
      const units: UnitChange[] = [];
      session.expect?.(sealed);
      for (const unit of sealed) {
        const { report, log } = await session.run(unit);
        units.push({ ...changeBetween(unit.id, undefined, report), log: await logs.keep(log) });
      }
      return units;
    };
    const units = sealed.length > 0 ? await this.names.withSession(await this.subjects(last, signal), runSealed) : [];
    const bisected = bisect ? await bisectSkipped(this.context, this.subjects, this.names, signal) : [];
    return {
      type: 'end-state',
      units,
      ...(bisected.length > 0 && { bisected }),
      ...(await measureWork(this.context, signal)),
    };
  }

  private async sweep(session: TestSession, order: CheckpointOrder, retired: number[]): Promise<Sweep> {
    const { record, task, format } = this.context;
    const { ledger, reports } = record.line;
    const isRoundEnd = record.waiting.get(order.snapshot)!.trigger === 'round-end';
    const logs = new TestLogs(this.context, `checkpoint-${order.checkpoint}`);
    const frontier = ledger.frontier.copy();
    for (const unit of retired) frontier.retire(unit);
    const changes = new Map<number, UnitChange>();
    const slipping = new Map<number, string[]>();
    const hasRegressions = record.openRegressions().length > 0;
    const now = new Map<string, UnitReport>();

    for (const due of frontier.sweep(order.checkpoint)) {
      session.expect?.(due.map((unit) => task.units[unit]!).filter((unit) => record.isShown(unit)));
      for (const unit of due) {
        // Tests that the agent cannot know of must not become obligations.
        const { report, log } = record.isShown(task.units[unit]!) ? await session.run(task.units[unit]!) : NOT_SHOWN;
        const passes = ledger.passes(unit, report);
        frontier.mark(unit, passes, order.checkpoint);
        if (hasRegressions) now.set(task.units[unit]!.id, report);
        const slipped = ledger.slipping(unit, report);
        const change = changeBetween(task.units[unit]!.id, reports.get(unit), report);
        // A unit that is now unjudged neither holds nor is known to be broken, just as a flaky test.
        if (slipped.length > 0 && format.isJudged && report.fault) change.recheck = { flaky: slipped, clean: true };
        else if (slipped.length > 0) slipping.set(unit, slipped);
        // A unit that goes on failing gets a fresh log at each round's end, and not at every checkpoint.
        if (alters(reports.get(unit), change) || slipped.length > 0 || (!passes && isRoundEnd))
          changes.set(unit, { ...change, log: await logs.keep(log) });
      }
    }
    const upstream = session.upstream && upstreamChange(record.line.upstream, await session.upstream());
    return { logs, frontier, changes, slipping, now, upstream };
  }

  private notYetRecorded(overruled: ProtectedChange[]): ProtectedChange[] {
    if (overruled.length === 0) return [];
    const key = ({ change, path }: ProtectedChange): string => `${change} ${path}`;
    const recorded = new Set(
      this.context.record.line.checkpoints.flatMap(({ protectedChanges }) => protectedChanges.map(key)),
    );
    return overruled.slice(0, MAX_PROTECTED_CHANGES).filter((change) => !recorded.has(key(change)));
  }
}

export async function testerSubjects(context: TrialContext, opening: AbortSignal): Promise<Subjects> {
  const tester = await TrialTester.open(context, opening);
  return async ({ tree }, signal) => {
    const { files, overruled } = await tester.guard(await context.store.trees.load(tree));
    return {
      withSession: (work) => tester.withSession(files, signal, work),
      rechecks: context.settings.recheck,
      overruled,
    };
  };
}
