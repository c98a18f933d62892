import { dump } from 'js-yaml';
import { slugOf, type TaskSpec, type Unit } from '../tasks/task.js';

/** The folders through which Pawl and any agent speak to each other. */
export const REQUIREMENTS = 'requirements';
export const CLAIMS = 'requirement_patches';
export const PLANS = 'agent_plans';
export const AGENT_TESTS = 'agent_tests';
export const PLAN_FILE = `${PLANS}/plan.json`;

/** The units that the agent is shown, and must claim. */
export function requirementsOf({ units }: Pick<TaskSpec, 'units'>): Unit[] {
  return units.filter((unit) => unit.requirement !== null);
}

/** Each requirement's text by its file's name, sorted so that the names give away no order. */
export function requirementFiles(task: Pick<TaskSpec, 'units'>, { showGraph = false }): [name: string, text: string][] {
  const byId = new Map(task.units.map((unit) => [unit.id, unit]));
  const files = requirementsOf(task).map((unit): [string, string] => {
    const { title, requirement, scope } = unit;
    const id = slugOf(unit);
    const graph = showGraph && { needs: shownNeeds(unit, byId), scope };
    return [`${id}.yaml`, dump({ id, ...(title && { title }), requirement, ...graph }, { lineWidth: -1 })];
  });
  return files.sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A prerequisite that has no requirement stands for its own prerequisites. */
function shownNeeds({ needs }: Unit, byId: ReadonlyMap<string, Unit>): string[] {
  const reached = new Set(needs);
  const slugs: string[] = [];
  for (const id of reached) {
    const need = byId.get(id)!;
    if (need.requirement !== null) slugs.push(slugOf(need));
    else for (const earlier of need.needs) reached.add(earlier);
  }
  return slugs.sort();
}

export function claimFile(slug: string): string {
  return `${CLAIMS}/${slug}.diff`;
}
