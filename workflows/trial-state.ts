import { CancellationScope } from '@temporalio/workflow';
import type { Entry } from '../activities/trial/entries.js';
import type { Activities, LoadedTrial } from '../activities/index.js';
import type { TrialAddress } from '../activities/trial/registry.js';
import type { Rules } from '../activities/trial/rules.js';
import { frontierFromPages } from '../dags/frontier-pages.js';
import type { Frontier } from '../dags/frontier.js';
import { applyStep, type Standing } from '../dags/standing.js';

/** Each append costs about ten events of history. */
const APPENDS_PER_EXECUTION = 200;

/** Thrown to start the workflow again from its trace. */
export class ContinueAsNew extends Error {}

/** What a trial's workflow knows: a fold of its trace, kept in step by writing every event through here. */
export class Trial {
  readonly standing: Standing;
  readonly rules: Rules;
  /** The obligations that do not hold at the head. */
  broken: number;
  private readonly scope = CancellationScope.current();
  private lastAppend: Promise<void> = Promise.resolve();

  private constructor(
    readonly address: TrialAddress,
    readonly activities: Activities,
    loaded: LoadedTrial,
    public frontier: Frontier,
    /** Of the whole execution, its jobs' included. */
    private readonly appends: { count: number },
  ) {
    ({ standing: this.standing, rules: this.rules, broken: this.broken } = loaded);
  }

  static async load(address: TrialAddress, activities: Activities, appends = { count: 0 }): Promise<Trial> {
    const loaded = await activities.loadTrial(address);
    const frontier = await frontierFromPages(loaded.frontier, (from) => activities.loadFrontier(address, from));
    return new Trial(address, activities, loaded, frontier, appends);
  }

  /** The trace of one parallel agent's round. */
  async ofJob(job: number): Promise<Trial> {
    await this.activities.openJob(this.address, job);
    return Trial.load({ ...this.address, job }, this.activities, this.appends);
  }

  /** Whether the ratchet undoes the open round, or the merge in hand. */
  get mustRollBack(): boolean {
    return this.rules.ratchet && this.broken > 0;
  }

  /** Records events that take the trial back to an older checkpoint, and loads the frontier as it was there. */
  async rewind(entries: Entry[]): Promise<void> {
    await this.record(...entries);
    ({ frontier: this.frontier, broken: this.broken } = await Trial.load(this.address, this.activities));
  }

  get cancelled(): boolean {
    return this.scope.consideredCancelled;
  }

  get historyIsLong(): boolean {
    return this.appends.count >= APPENDS_PER_EXECUTION;
  }

  /** The agent's watcher and the tester both record, so they take turns. */
  record(...entries: Entry[]): Promise<void> {
    const write = async (): Promise<void> => {
      this.appends.count++;
      // The trace differs only if a workflow task was lost after its append, and then the trace is right.
      if (!(await this.activities.append(this.address, this.standing.seq, entries))) throw new ContinueAsNew();
      for (const entry of entries) applyStep(this.standing, entry);
    };
    const previous = this.lastAppend;
    this.lastAppend = CancellationScope.nonCancellable(() => previous.then(write));
    return this.lastAppend;
  }
}
