import type { ProcedureSteps } from '../../activities/procedure.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { checkDisk } from '../../activities/trial/outages.js';
import { prepare } from '../../activities/trial/prepare.js';
import type { UnitChecker } from '../../dags/soundness.js';
import type { EventBody } from '../../traces/events.js';
import { patchChecker } from './gold-check.js';
import { scriptChecker } from './script-check.js';

const STEPS_AT_ONCE = 100;

/** A number is a unit's position. */
type Step = 'prepare' | number;

/** Prepares the task as a trial does, and then checks its units in order. */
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
    return task.units.slice(done, done + STEPS_AT_ONCE).map((_, nth) => done + nth);
  }

  async run(step: Step): Promise<EventBody[]> {
    const { context, signal } = this;
    const events = step === 'prepare' ? await prepare(context, signal) : [await this.checkUnit(step)];
    // A test that was cut off, or that met a full disk, has not failed.
    signal.throwIfAborted();
    checkDisk(context.deps.run.path);
    return [...context.takeGraderCalls(), ...events];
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
