import type { Client, WorkflowHandle } from '@temporalio/client';
import { VERSION } from '../version.js';

/** Each version has a queue of its own, since it can neither replay another's workflows nor promise the same scores. */
export const FLEET_QUEUE = `pawl-${VERSION}`;
/** The first release's queue has no version in its name. */
const FIRST_QUEUE = 'pawl';
const WORKFLOW_TASKS = 1;

/** Says why this version's workers will not take the run; `null` if they will. */
export async function queueWarning(client: Client, run: WorkflowHandle): Promise<string | null> {
  const { taskQueue } = await run.describe();
  if (taskQueue !== FLEET_QUEUE) {
    return (
      `Another version of Pawl started this run, and only its workers can carry it on (task queue ${taskQueue}). ` +
      `To move it to the workers of Pawl ${VERSION}, press Ctrl-C while those still run, and resume it.`
    );
  }
  if (await hasWorkers(client, FLEET_QUEUE)) return null;
  const older = (await hasWorkers(client, FIRST_QUEUE)) ? 'The workers here are of an older release. ' : '';
  return (
    `No worker of Pawl ${VERSION} is running, and workers of other versions never get its trials. ${older}` +
    'The run waits until you start `pawl worker` from this version.'
  );
}

async function hasWorkers({ workflowService, options }: Client, name: string): Promise<boolean> {
  const request = { namespace: options.namespace, taskQueue: { name }, taskQueueType: WORKFLOW_TASKS };
  return (await workflowService.describeTaskQueue(request)).pollers.length > 0;
}
