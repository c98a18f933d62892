export type { Agent } from './agents/agent.js';
export { scorePlan, type PlanResult } from './cli/score-plan.js';
export { InputError } from './dags/input-error.js';
export { loadTask } from './tasks/load.js';
export type { Task } from './tasks/task.js';
export type { RunResult } from './traces/run-result.js';
export type { TrialResult } from './traces/trial-result.js';
