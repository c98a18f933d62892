// Every name here is a promise for good. docs/project/library.md describes them, and e2e/surface.txt holds their shapes.
export { InputError } from './dags/input-error.js';
export { loadTask, readTrace, resume, run, scorePlan, scoreRun } from './engine/library/functions.js';
export type { ResumeOptions, Run, RunOptions } from './engine/library/options.js';
export type { Sandbox } from './engine/library/sandbox.js';
export type { Task } from './engine/library/task.js';
export type { Agent } from './agents/agent.js';
export type { TestReader } from './checks/own-reader.js';
export type { PlanResult } from './engine/plan/score-plan.js';
export type { TraceEvent } from './traces/events.js';
export type { RunResult } from './traces/results/run-result.js';
export type { TrialResult } from './traces/results/trial-result.js';
// These add their events to `TraceEvent`, and their figures to `TrialResult`.
export type {} from './formats/loopsbench/upstream-result.js';
export type {} from './formats/prd/result.js';
export type {} from './formats/prd/events.js';
export type {} from './procedures/history/events.js';
export type {} from './procedures/judge/events.js';
export type {} from './procedures/tune/events.js';
