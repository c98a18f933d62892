import type { Bench } from '../checks/bench.js';
import type { ProtectedChange } from '../traces/events.js';
import { LiveBench } from './harbor/live-bench.js';
import type { Jury } from './prd/jury.js';
import type { Site } from './site.js';
import { TestRig } from './test-rig.js';

/** One snapshot, ready to be tested. */
export interface Subject {
  withBench<Result>(work: (bench: Bench) => Promise<Result>): Promise<Result>;
  /** How often a failing test may be run again. */
  rechecks: number;
  overruled: ProtectedChange[];
  /** For a PRD task. */
  jury?: Jury;
}

/** The way from a stored snapshot to its verdicts, for each kind of task. */
export class Subjects {
  private jury: Jury | undefined;

  private constructor(
    private readonly site: Site,
    /** `null` for a Harbor task, whose tests have run by the time of its snapshot. */
    private readonly rig: TestRig | null,
  ) {}

  static async open(site: Site, signal: AbortSignal): Promise<Subjects> {
    return new Subjects(site, site.task.harbor ? null : await TestRig.open(site, signal));
  }

  async toTest({ tree, grades }: { tree: string; grades?: string }, signal: AbortSignal): Promise<Subject> {
    const { site, rig } = this;
    if (!rig) return { withBench: async (work) => work(await LiveBench.of(site, grades)), rechecks: 0, overruled: [] };
    const { files, overruled } = await rig.guard(await site.store.trees.load(tree));
    return { withBench: (work) => rig.withBench(files, signal, work), rechecks: site.settings.recheck, overruled };
  }

  /** Nothing is rechecked: the better of two judgings would be a biased score. */
  async toJudge(tree: string, checkpoint: number, signal: AbortSignal): Promise<Subject> {
    const { site, rig } = this;
    const { files, overruled } = await rig!.guard(await site.store.trees.load(tree));
    if (this.jury?.checkpoint !== checkpoint)
      this.jury = new (await import('./prd/jury.js')).Jury(site, rig!, files, checkpoint);
    const { jury } = this;
    return { withBench: (work) => work({ run: (unit) => jury.run(unit, signal) }), rechecks: 0, overruled, jury };
  }
}
