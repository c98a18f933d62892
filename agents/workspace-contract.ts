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

export function requirementFile(unit: Unit): { name: string; text: string } {
  const { title, requirement } = unit;
  const id = slugOf(unit);
  return { name: `${id}.yaml`, text: dump({ id, ...(title && { title }), requirement }, { lineWidth: -1 }) };
}

export function claimFile(slug: string): string {
  return `${CLAIMS}/${slug}.diff`;
}
