import type { ModelClient } from '../../agents/model/client.js';
import { judgeCriterion, type Judgment } from '../../formats/prd/grading/judge.js';
import { EMPTY_TREE, overlay, type Tree } from '../../store/tree.js';
import type { Criterion } from '../../formats/prd/task/criteria.js';
import type { EventBody } from '../../traces/events.js';
import { installOn } from '../../activities/trial/setup.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { TesterPool, type Lane } from '../../activities/grading/tester-pool.js';
import { eventsOf, judgeWith, type CriterionPass } from '../../formats/prd/trial/judging.js';
import type { ProcedureSteps } from '../../activities/procedure.js';

const STEPS_AT_ONCE = 200;

/** What every step starts from. */
interface Start {
  criteria: Criterion[];
  files: Tree;
  home: Tree;
  layer?: string;
}

/** A judging's live parts: sandboxes that work side by side, and share what `setup` leaves. */
export class JudgeSteps implements ProcedureSteps<CriterionPass> {
  private readonly pool: TesterPool;
  private start: Promise<Start> | undefined;

  constructor(
    private readonly context: TrialContext,
    private readonly signal: AbortSignal,
  ) {
    this.pool = new TesterPool(context, context.record.header.judging!.lanes);
  }

  next(): CriterionPass[] {
    const { record } = this.context;
    const { criteria, repeat } = record.header.judging!;
    const judged = new Set(record.notesOf('judge-scored').map(({ criterion, pass }) => `${criterion} ${pass}`));
    return Array.from({ length: repeat }, (_, pass) => criteria.map((_, criterion) => ({ criterion, pass })))
      .flat()
      .filter(({ criterion, pass }) => !judged.has(`${criterion} ${pass}`))
      .slice(0, STEPS_AT_ONCE);
  }

  run(step: CriterionPass): Promise<EventBody[]> {
    return this.pool.use(this.signal, (lane) => this.runIn(lane, step));
  }

  async close(): Promise<void> {
    await this.pool.close();
  }

  private async runIn(lane: Lane, step: CriterionPass): Promise<EventBody[]> {
    const { context, signal } = this;
    const judged = await judgeWith(context, context.settings.model, signal, (client) =>
      this.judgeIn(lane, step, client),
    );
    const evidence = `${context.address}/evidence/${step.criterion + 1}-${step.pass + 1}.txt`;
    await context.store.files.write(evidence, `${judged.result.evidence}\n`);
    return eventsOf(context, step, judged, evidence);
  }

  private async judgeIn(
    { spec, tester }: Lane,
    { criterion }: CriterionPass,
    client: ModelClient | null,
  ): Promise<Judgment> {
    const { signal } = this;
    const { task, deps } = this.context;
    const { criteria, ...start } = await (this.start ??= this.prepare(spec).catch((error: unknown) => {
      this.start = undefined;
      throw error;
    }));
    const place = { folder: spec.folder, client, timeoutMs: task.testTimeoutMs, signal, env: deps.env };
    return tester.withSandbox(start, (sandbox) => judgeCriterion(criteria[criterion]!, { ...place, sandbox }));
  }

  private async prepare(spec: Lane['spec']): Promise<Start> {
    const { context, signal } = this;
    const { task, store, deps, provider } = context;
    const { plan, fixtures } = context.record.header.judging!;
    const criteria = await store.blobs.getJson<Criterion[]>(plan);
    const files = overlay(await store.trees.load(task.base), fixtures ? await store.trees.load(fixtures) : EMPTY_TREE);
    if (!task.setup) return { criteria, files, home: EMPTY_TREE };

    deps.onProgress('Running setup');
    const step = { name: 'setup', command: task.setup, layer: context.layer, env: deps.env };
    const { workspace, home } = await installOn(context, spec, files, step, signal);
    return { criteria, files: workspace, home, layer: provider.layers && context.layer };
  }
}
