import type { ProcedureSteps } from '../../activities/procedure.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { checkDisk } from '../../activities/trial/outages.js';
import { prepare } from '../../activities/trial/prepare.js';
import type { UnitChecker } from '../../dags/soundness.js';
import type { EventBody } from '../../traces/events.js';
import { fairnessWarnings } from './fairness.js';
import { patchChecker } from './gold-check.js';
import { scriptChecker } from './script-check.js';

const STEPS_AT_ONCE = 100;

/** A number is a unit's position. */
type Step = 'prepare' | number | 'fairness';

/** Prepares the task as a trial does, checks its units in order, and then its fairness. */
export class CheckSteps implements ProcedureSteps<Step> {
  private checker: UnitChecker | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly signal: AbortSignal,
  ) {}

  next(): Step[] {
    const { record, task } = this.context;
    if (!record.header.checking!.byRuns && !record.lastSnapshot) return ['prepare'];
    const done = record.notesOf('unit-checked').length;
    if (done === task.units.length) return record.notesOf('fairness-checked').length > 0 ? [] : ['fairness'];
    return task.units.slice(done, done + STEPS_AT_ONCE).map((_, nth) => done + nth);
  }

  async run(step: Step): Promise<EventBody[]> {
    const { context, signal } = this;
    const events = await this.eventsOf(step);
    // A test that was cut off, or that met a full disk, has not failed.
    signal.throwIfAborted();
    checkDisk(context.deps.run.path);
    return [...context.takeGraderCalls(), ...events];
  }

  private async eventsOf(step: Step): Promise<EventBody[]> {
    const { context, signal } = this;
    if (step === 'prepare') return prepare(context, signal);
    if (step === 'fairness') return [{ type: 'fairness-checked', warnings: await fairnessWarnings(context, signal) }];
    return [await this.checkUnit(step)];
  }

  private async checkUnit(position: number): Promise<EventBody> {
    const { context, signal } = this;
    const settings = context.record.header.checking!;
    this.checker ??= await (settings.byRuns
      ? scriptChecker(context)
      : (context.hooks.checker?.(settings, signal) ?? patchChecker(context, settings.tries, signal)));
    return { type: 'unit-checked', unit: context.task.units[position]!.id, ...(await this.checker(position)) };
  }
}
