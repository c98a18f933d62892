import { InputError } from '../../dags/input-error.js';
import { quote } from '../../tasks/wording.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { listed } from '../text.js';

const MOST_LISTED = 30;

/** The address of the trial that a user named. */
export function findTrial(run: RunFolder, task: string, attempt: string): string {
  const trials = run.trials().map((address) => {
    const [, task = '', attempt = ''] = address.split('/');
    return { address, task, attempt };
  });
  const ofTask = trials.filter((trial) => trial.task === task);
  if (ofTask.length === 0) {
    const tasks = [...new Set(trials.map((trial) => trial.task))];
    throw new InputError(`the run has no task ${quote(task)}. Choose from: ${listed(tasks, MOST_LISTED)}.`);
  }
  const found = ofTask.find((trial) => trial.attempt === attempt);
  if (found) return found.address;
  const attempts = ofTask.map((trial) => trial.attempt);
  throw new InputError(
    `--attempt: ${task} has no attempt ${quote(attempt)}. Choose from: ${listed(attempts, MOST_LISTED)}.`,
  );
}
