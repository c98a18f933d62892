import { rulesOf } from '../../activities/trial/rules.js';
import { whyGivenUp } from '../../dags/dispatch.js';
import type { TrialRecord } from '../../traces/record.js';
import { commitsOf, implementingOf, type Implementing, type VerifiedBy } from './events.js';
import { reasonIn } from './prompt.js';

export interface ItemResult {
  /** In the plan. */
  id: string;
  /** What agents know it by; `null` if this run skipped it. */
  unit: string | null;
  title: string;
  /** A `blocked` item needs one that was `given-up`. An `open` one was left when the run stopped. */
  state: 'merged' | 'merged-earlier' | 'ticked' | 'given-up' | 'blocked' | 'open';
  commit: string | null;
  verifiedBy: VerifiedBy;
  /** Its verify command, or the tests that fail without it, or why it is not verified. */
  evidence: string[];
  /** What it lost that is accepted or does not block. */
  allowed: string[];
  /** Why each try that was not merged came back. */
  refusals: string[];
  blockedBy: string[];
}

/** What came of carrying out a plan. */
export interface Implementation {
  repository: string;
  plan: string;
  branch: string;
  start: string;
  tip: string;
  /** How many tests pass at the tip; `null` if nothing was merged. */
  obligations: number | null;
  items: ItemResult[];
}

const NOTHING = { commit: null, verifiedBy: null, evidence: [], allowed: [], refusals: [], blockedBy: [] };

export function implementationOf(record: TrialRecord): Implementation {
  const { header, jobs, line, standing } = record;
  const implementing = implementingOf(record);
  const commits = commitsOf(record);
  const byUnit = new Map(commits.map((event) => [event.unit, event]));
  const planIds = new Map(implementing.items.map(({ unit, id }) => [unit, id]));
  const refusalsOf = (unit: string): string[] =>
    [...jobs.byRound.values()].flatMap(({ started, closed }) =>
      started.unit !== unit || !closed || closed.verdict === 'kept'
        ? []
        : [closed.returned ? reasonIn(closed.returned.reason) : 'The agent changed nothing.'],
    );
  const { limits } = rulesOf(record);
  const givenUpBefore = new Map<string, string[]>();
  const results = new Map<string, ItemResult>();
  for (const position of line.ledger.frontier.graph.order()) {
    const { id: unit, title = '', needs } = header.task.units[position]!;
    const merged = byUnit.get(unit);
    const isGivenUp =
      !merged && !standing.jobs.some((job) => job.unit === unit) && whyGivenUp(jobs.verdictsOf(unit), limits) !== null;
    const blockedBy = [...new Set(needs.flatMap((need) => givenUpBefore.get(need)!))];
    givenUpBefore.set(unit, isGivenUp ? [planIds.get(unit)!] : blockedBy);
    const state = merged ? 'merged' : isGivenUp ? 'given-up' : blockedBy.length > 0 ? 'blocked' : 'open';
    const { commit, verifiedBy, evidence, allowed } = merged ?? NOTHING;
    results.set(unit, {
      id: planIds.get(unit)!,
      unit,
      title,
      state,
      commit,
      verifiedBy,
      evidence,
      allowed,
      refusals: refusalsOf(unit),
      blockedBy,
    });
  }
  const skipped = withNothingToDo(implementing);
  return {
    ...skipped,
    tip: commits.at(-1)?.commit ?? implementing.start,
    obligations: commits.at(-1)?.obligations ?? null,
    items: [...skipped.items, ...header.task.units.map(({ id }) => results.get(id)!)],
  };
}

/** The result before any agent has run. */
export function withNothingToDo({ tests, plan, branch, start, skipped }: Implementing): Implementation {
  const items = skipped.map((item): ItemResult => ({
    ...NOTHING,
    ...item,
    unit: null,
    state: item.commit ? 'merged-earlier' : 'ticked',
  }));
  return { repository: tests.repository, plan, branch, start, tip: start, obligations: null, items };
}

declare module '../../traces/extension.js' {
  interface AddedResult {
    /** Only for `pawl implement`. */
    implementation?: Implementation;
  }
}
