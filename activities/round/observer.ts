import { isDeepStrictEqual } from 'node:util';
import { claimFile, CLAIMS, PLAN_FILE, requirementsOf } from '../../agents/workspace-contract.js';
import { InputError } from '../../dags/input-error.js';
import type { Trigger } from '../../dags/steps.js';
import type { Places } from '../../sandbox/sandbox.js';
import { fileInside, namesInside, readInside } from '../../store/confined.js';
import { contentOf } from '../../store/manifests.js';
import type { ReadPlan } from '../../tasks/plans/builder.js';
import { parsePlanFile } from '../../tasks/plans/parse.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import type { EventBody } from '../../traces/events.js';
import type { AgentFolders } from './agent-folders.js';
import type { TrialContext } from '../trial/context.js';

const MAX_PLAN_BYTES = 20 * 2 ** 20;

/** Looks at the workspace while nothing runs in it, and says what is new. */
export class Observer {
  /** Whether the agent has changed a file, claimed or planned since the trial began. */
  sawWork: boolean;
  /** By slug. */
  private readonly unclaimed: Map<string, Unit>;
  private plan: ReadPlan | null;
  private planFault: string | null;
  private last: { content: string; trigger: Trigger };

  constructor(
    private readonly context: TrialContext,
    private readonly folders: AgentFolders,
  ) {
    const { claims, plan, lastSnapshot, standing } = context.record;
    this.unclaimed = new Map(
      requirementsOf(context.task).flatMap((unit) => (claims.has(unit.id) ? [] : [[slugOf(unit), unit]])),
    );
    this.plan = plan?.source === 'file' ? { nodes: plan.nodes, edges: plan.edges, texts: plan.texts } : null;
    this.planFault = context.record.planFault;
    this.last = lastSnapshot!;
    this.sawWork =
      claims.size > 0 ||
      plan !== null ||
      standing.checkpoints > 1 ||
      this.last.content !== (standing.head ?? standing.queue[0])?.content;
  }

  get places(): Places {
    return this.folders.places;
  }

  async look(trigger: Trigger): Promise<EventBody[]> {
    const news = [...this.newClaims(), ...(await this.newPlan(trigger))];
    const tree = await this.folders.snapshot();
    const content = contentOf(tree);
    const changed = content !== this.last.content;
    this.sawWork ||= changed || news.length > 0;
    const settles = trigger !== 'timed' && this.last.trigger === 'timed';
    if (!changed && !settles && trigger !== 'round-end') return news;

    this.last = { content, trigger };
    const { trees } = this.context.store;
    const restorePoint = trigger === 'round-end' ? await trees.save(await this.folders.restorePoint()) : undefined;
    return [...news, { type: 'snapshot', trigger, tree: await trees.save(tree), content, restorePoint }];
  }

  private newClaims(): EventBody[] {
    const { workspace } = this.folders.places;
    const units: string[] = [];
    for (const slug of namesInside(workspace, CLAIMS).map((name) => name.replace(/\.diff$/, ''))) {
      const unit = this.unclaimed.get(slug);
      if (!unit || !this.context.record.isShown(unit) || !fileInside(workspace, claimFile(slug))?.size) continue;
      units.push(unit.id);
      this.unclaimed.delete(slug);
    }
    return units.length > 0 ? [{ type: 'claimed', units: units.sort(), unclaimed: this.unclaimed.size }] : [];
  }

  private async newPlan(trigger: Trigger): Promise<EventBody[]> {
    const path = this.context.settings.custom?.plan ?? PLAN_FILE;
    const text = readInside(this.folders.places.workspace, path, MAX_PLAN_BYTES)?.toString();
    if (text === undefined) return this.newFault(null);
    try {
      const { nodes, edges, texts } = await parsePlanFile(path, text);
      const plan = { nodes, edges, texts };
      const isNew = !isDeepStrictEqual(plan, this.plan);
      this.plan = plan;
      return [...this.newFault(null), ...(isNew ? [{ type: 'planned', source: 'file', ...plan } as const] : [])];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Until its round ends, the file may be half written. Either way, the last valid plan stands.
      return trigger === 'round-end' ? this.newFault(error.message) : [];
    }
  }

  private newFault(reason: string | null): EventBody[] {
    if (reason === this.planFault) return [];
    this.planFault = reason;
    return [{ type: 'plan-fault', reason }];
  }
}
