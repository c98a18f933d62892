import { readyNodes, whyGivenUp, type Progress, type Routing } from './dispatch.js';
import type { Frontier } from './frontier.js';
import { Graph, type Needs } from './graph.js';
import type { JobVerdict } from './steps.js';
import type { Limits, Outlook } from './stop-rules.js';

/** What a trace says that a backlog needs, as plain JSON. Units are their positions in the task. */
export interface BacklogState {
  /** The agent's plan, with the unit that each node names; `null` if the task's graph orders the units. */
  plan: { needs: Needs; units: (number | null)[] } | null;
  withoutRequirement: number[];
  claimed: number[];
  verdicts: [unit: number, verdicts: JobVerdict[]][];
  openJobs: [round: number, unit: number][];
}

const SENT_BACK: readonly (JobVerdict | undefined)[] = ['conflict', 'refused', 'regressed'];

/** Which units of a parallel loop are finished, taken or given up, and so which one an agent gets next. */
export class Backlog {
  private readonly plan: { graph: Graph; units: (number | null)[] } | null;
  private readonly withoutRequirement: Set<number>;
  private readonly claimed: Set<number>;
  private readonly verdicts: Map<number, JobVerdict[]>;
  private readonly openJobs: Map<number, number>;

  constructor(
    state: BacklogState,
    private readonly routing: Routing,
    private readonly limits: Limits,
  ) {
    this.plan = state.plan && { graph: new Graph(state.plan.needs), units: state.plan.units };
    this.withoutRequirement = new Set(state.withoutRequirement);
    this.claimed = new Set(state.claimed);
    this.verdicts = new Map(state.verdicts);
    this.openJobs = new Map(state.openJobs);
  }

  open(round: number, unit: number): void {
    this.openJobs.set(round, unit);
  }

  /** `claimed` are the units that the job's merge added to the claims. */
  close(round: number, verdict: JobVerdict, claimed: readonly number[]): void {
    const unit = this.openJobs.get(round);
    if (unit === undefined) throw new Error(`no job has round ${round}`);
    this.openJobs.delete(round);
    this.verdicts.set(unit, [...this.verdictsOf(unit), verdict]);
    for (const each of claimed) this.claimed.add(each);
  }

  /** The units that an agent could take now. Work that was sent back comes first, before it can meet another conflict. */
  ready(frontier: Frontier): number[] {
    const { plan } = this;
    const taken = new Set(this.openJobs.values());
    const unitAt = (node: number): number | null => (plan ? (plan.units[node] ?? null) : node);
    const progressOf = (node: number): Progress => {
      const unit = unitAt(node);
      if (unit !== null && taken.has(unit)) return 'open';
      if (unit === null || this.isFinished(unit, frontier)) return 'finished';
      return this.givenUp(unit) ? 'given-up' : 'open';
    };
    // The task's graph never releases the tests behind a unit that fails, so work there could not be checked.
    const holdsBack = (node: number): boolean => !plan && frontier.units[node]!.tested;
    const ready = readyNodes((plan ?? frontier).graph, progressOf, holdsBack)
      .map(unitAt)
      .filter((unit): unit is number => unit !== null && !taken.has(unit));
    const isSentBack = (unit: number): boolean => SENT_BACK.includes(this.verdictsOf(unit).at(-1));
    return [...ready.filter(isSentBack), ...ready.filter((unit) => !isSentBack(unit))];
  }

  /** What the stop rules need to know, given the ready units. */
  outlook({ resolved }: Frontier, ready: readonly number[]): Outlook {
    const known = { resolved, hasReadyUnit: ready.length > 0, goesByTests: !this.routing.byPlan };
    if (known.hasReadyUnit) return { ...known, givenUp: null };
    const isOutOfTries = [...this.verdicts.keys()].some((unit) => this.givenUp(unit) === 'rounds');
    return { ...known, givenUp: isOutOfTries ? 'rounds' : 'stalled' };
  }

  private isFinished(unit: number, frontier: Frontier): boolean {
    const { tested, passing, releasedAt } = frontier.units[unit]!;
    if (this.withoutRequirement.has(unit)) return true;
    if (tested && !this.routing.byPlan) return passing;
    const isKnownToFail = this.routing.hasFeedback && tested && releasedAt !== null && !passing;
    return this.claimed.has(unit) && !isKnownToFail;
  }

  private givenUp(unit: number): Outlook['givenUp'] {
    return whyGivenUp(this.verdictsOf(unit), this.limits);
  }

  private verdictsOf(unit: number): JobVerdict[] {
    return this.verdicts.get(unit) ?? [];
  }
}
