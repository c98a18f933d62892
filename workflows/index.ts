export { runWorkflow } from './run.js';
export { trialWorkflow } from './trial.js';
