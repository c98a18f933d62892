// The wording that the engine's messages and the command line share. `pawl --help` loads this, so it must stay small.
export { shellWord } from '../agents/shell.js';
export { isPlainLoop } from '../dags/loops.js';
export { compact, counted, dollars, percent, shortHash } from '../traces/figures.js';
export { inMarkdown, listed, oneLine, printable } from '../traces/printable.js';
export { feedbackLabel, loopLabel } from '../traces/results/trial-profile.js';

export function trialName(task: string, attempt: number): string {
  return attempt === 1 ? task : `${task} #${attempt}`;
}
