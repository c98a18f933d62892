import type { UnitRun } from '../../checks/bench.js';
import { unitRunOf } from '../../checks/prd/bench.js';
import { judgeCriterion, type Judgment } from '../../checks/prd/judge.js';
import type { Tree } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import type { EventBody } from '../../traces/events.js';
import { eventsOf, hearWith, type Heard } from '../judge/hearing.js';
import type { Site } from '../site.js';
import type { TestRig } from '../test-rig.js';

const NOTHING_BUILT: Judgment = {
  score: 0,
  by: 'rule',
  explanation: 'Nothing has been built: the workspace holds only the PRD and the criteria.',
  evidence: '',
  transcript: null,
};

/** Judges one criterion on a fresh copy of these files. */
export function hear(
  site: Site,
  rig: TestRig,
  { files, criterion, model }: { files: Tree; criterion: number; model: string | undefined },
  signal: AbortSignal,
): Promise<Heard> {
  const venue = { folder: site.tester.folder, timeoutMs: site.task.testTimeoutMs, signal };
  return hearWith(site, model, signal, (client) =>
    rig.withSandbox(files, signal, (sandbox) =>
      judgeCriterion(site.task.prd!.criteria[criterion]!, { ...venue, sandbox, client }),
    ),
  );
}

/** The judging of one checkpoint. It outlives a try that fails, so that no judgment is paid for twice. */
export class Jury {
  private readonly heard = new Map<number, Heard>();

  constructor(
    private readonly site: Site,
    private readonly rig: TestRig,
    private readonly files: Tree,
    readonly checkpoint: number,
  ) {}

  async run(unit: Unit, signal: AbortSignal): Promise<UnitRun> {
    const { site, rig, files } = this;
    const criterion = site.record.line.positionOf(unit.id);
    const isEmpty = this.checkpoint === 0 && site.task.prd!.startsEmpty;
    const heard =
      this.heard.get(criterion) ??
      (isEmpty
        ? { result: NOTHING_BUILT, spent: [] }
        : await hear(site, rig, { files, criterion, model: site.settings.judgeModel }, signal));
    this.heard.set(criterion, heard);
    return unitRunOf(unit, heard.result);
  }

  /** What it cost, and each score with its reasons. A score's `pass` is the checkpoint. */
  async events(keep: (log: UnitRun['log']) => Promise<string>): Promise<EventBody[]> {
    const { site, checkpoint: pass } = this;
    const events: EventBody[] = [];
    for (const [criterion, heard] of this.heard) {
      const evidence = await keep(unitRunOf(site.task.units[criterion]!, heard.result).log);
      events.push(...(await eventsOf(site, { criterion, pass }, heard, evidence)));
    }
    return events;
  }
}
