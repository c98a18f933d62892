import { CancellationScope } from '@temporalio/workflow';
import type { Entry } from '../activities/entries.js';
import type { Activities, LoadedTrial } from '../activities/index.js';
import type { TrialAddress } from '../activities/residents.js';
import { frontierFromPages } from '../dags/frontier-pages.js';
import type { Frontier } from '../dags/frontier.js';
import { applyStep, type Standing } from '../dags/standing.js';
import type { Limits } from '../dags/stop-rules.js';

/** Each append costs about ten events of history. */
const APPENDS_PER_EXECUTION = 200;

/** Thrown to start the workflow again from its trace. */
export class StartAfresh extends Error {}

/** What a trial's workflow knows: a fold of its trace, kept in step by writing every event through here. */
export class Trial {
  readonly standing: Standing;
  readonly loop: LoadedTrial['loop'];
  readonly limits: Limits;
  readonly history: LoadedTrial['history'];
  private readonly scope = CancellationScope.current();
  private appends = 0;
  private lastAppend: Promise<void> = Promise.resolve();

  private constructor(
    readonly address: TrialAddress,
    readonly activities: Activities,
    loaded: LoadedTrial,
    readonly frontier: Frontier,
  ) {
    ({ standing: this.standing, loop: this.loop, limits: this.limits, history: this.history } = loaded);
  }

  static async load(address: TrialAddress, activities: Activities): Promise<Trial> {
    const loaded = await activities.loadTrial(address);
    const frontier = await frontierFromPages(loaded.frontier, (from) => activities.loadFrontier(address, from));
    return new Trial(address, activities, loaded, frontier);
  }

  get cancelled(): boolean {
    return this.scope.consideredCancelled;
  }

  get historyIsLong(): boolean {
    return this.appends >= APPENDS_PER_EXECUTION;
  }

  /** The agent's watcher and the tester both record, so they take turns. */
  record(...entries: Entry[]): Promise<void> {
    const write = async (): Promise<void> => {
      this.appends++;
      // The trace differs only if a workflow task was lost after its append, and then the trace is right.
      if (!(await this.activities.append(this.address, this.standing.seq, entries))) throw new StartAfresh();
      for (const entry of entries) applyStep(this.standing, entry);
    };
    const previous = this.lastAppend;
    this.lastAppend = CancellationScope.nonCancellable(() => previous.then(write));
    return this.lastAppend;
  }
}
