import { dump } from 'js-yaml';
import type { Unit } from '../tasks/task.js';

/** The folders through which Pawl and any agent speak to each other. */
export const REQUIREMENTS = 'requirements';
export const CLAIMS = 'requirement_patches';
export const PLANS = 'agent_plans';
export const AGENT_TESTS = 'agent_tests';
export const PLAN_FILE = `${PLANS}/plan.json`;

export function requirementFile({ id, requirement }: Unit): { name: string; text: string } {
  return { name: `${id}.yaml`, text: dump({ id, requirement }, { lineWidth: -1 }) };
}

export function claimFile(unit: string): string {
  return `${CLAIMS}/${unit}.diff`;
}
