import type { ModelClient } from '../../agents/model/client.js';
import type { UnitRun } from '../../checks/bench.js';
import { unitRunOf } from '../../checks/prd/bench.js';
import { judgeCriterion, type Judgment } from '../../checks/prd/judge.js';
import type { Tree } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import type { EventBody, EventOf } from '../../traces/events.js';
import { withGraderModel } from '../grader-model.js';
import type { Site } from '../site.js';
import type { TestRig } from '../test-rig.js';

const NOTHING_BUILT: Judgment = {
  score: 0,
  by: 'rule',
  explanation: 'Nothing has been built: the workspace holds only the PRD and the criteria.',
  evidence: '',
  transcript: null,
};

interface Heard {
  result: Judgment;
  spent: EventOf<'grader-calls'>[];
}

/** Judges one criterion on a fresh copy of these files. */
export async function hear(
  site: Site,
  rig: TestRig,
  { files, criterion, model }: { files: Tree; criterion: number; model: string | undefined },
  signal: AbortSignal,
): Promise<Heard> {
  const venue = { folder: site.tester.folder, timeoutMs: site.task.testTimeoutMs, signal };
  const judge = (client: ModelClient | null): Promise<Judgment> =>
    rig.withSandbox(files, (sandbox) =>
      judgeCriterion(site.task.prd!.criteria[criterion]!, { ...venue, sandbox, client }),
    );
  const heard = model ? await withGraderModel(site, model, judge) : { result: await judge(null), spent: [] };
  // A command that was cut off has not failed.
  signal.throwIfAborted();
  return heard;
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
    const { task, store } = this.site;
    const events: EventBody[] = [];
    for (const [criterion, { result, spent }] of this.heard) {
      const evidence = await keep(unitRunOf(task.units[criterion]!, result).log);
      const transcript = result.transcript && (await store.blobs.putJson(result.transcript));
      events.push(...spent, {
        type: 'judge-scored',
        criterion,
        pass: this.checkpoint,
        ...result,
        evidence,
        transcript,
      });
    }
    return events;
  }
}
