import { Context } from '@temporalio/activity';
import { FailedInPause } from '../sandbox/capture.js';
import type { EventBody } from '../traces/events.js';
import type { RunFolder } from '../traces/run-folder.js';
import { pack, type Entry } from './trial/entries.js';
import { afterOutage } from './trial/outages.js';
import type { TrialRegistry, TrialAddress } from './trial/registry.js';
import type { TrialRuntime } from './trial/runtime.js';

const MOST_REPEATS = 20;

/** The ways in which an activity gets at its trial. */
export class Kit {
  constructor(private readonly registry: TrialRegistry) {}

  async inRun<Result>(address: TrialAddress, work: (run: RunFolder) => Promise<Result>): Promise<Result> {
    return work((await this.registry.setup.depsOf(address.run)).run);
  }

  /** Work that a pause spoilt is repeated here, so that it uses up none of the tries that are meant for faults. */
  atTrial<Result>(address: TrialAddress, work: (runtime: TrialRuntime) => Promise<Result>): Promise<Result> {
    const { cancellationSignal } = Context.current();
    const minding = (runtime: TrialRuntime, repeats = 0): Promise<Result> =>
      work(runtime).catch(async (failure) => {
        if (failure instanceof FailedInPause && repeats < MOST_REPEATS) return minding(runtime, repeats + 1);
        throw await afterOutage(failure, runtime.context, cancellationSignal);
      });
    return this.inRun(address, () => this.registry.visit(address, minding));
  }

  /** For work that gives events, a dozen at most, for the workflow to append together. */
  entriesOf(address: TrialAddress, work: (runtime: TrialRuntime) => Promise<EventBody[]>): Promise<Entry[]> {
    return this.atTrial(address, async (runtime) => packed(await work(runtime), runtime));
  }
}

export function packed(events: EventBody[], { context }: TrialRuntime): Promise<Entry[]> {
  return Promise.all(events.map((event) => pack(event, context.store.blobs)));
}
