export { outcomeOf } from '../../traces/results/trial-result.js';
