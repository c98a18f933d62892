import { shellWord } from '../agents/shell.js';
import { DEFAULT_SANDBOXES } from '../sandbox/providers.js';
import type { RunFolder } from '../traces/run-folder.js';
import { readFlags, withDefaults } from './options/run-options.js';
import { inPackage } from './paths.js';
import { createRun } from './run/create-run.js';
import { BUILT_IN } from './run/parts.js';
import { planRun, selectForRun } from './run/plan-run.js';

/** Makes the run folder of `pawl demo`, in which a scripted agent does the example task. */
export async function createDemo(out: string | undefined, onMessage: (text: string) => void): Promise<RunFolder> {
  const [task, agent] = [inPackage('examples/tasks/calc'), inPackage('examples/scripted-agent')];
  const { onHost, lastResort } = DEFAULT_SANDBOXES;
  const sandbox = ((await onHost.probe()) ? lastResort : onHost).name;
  onMessage(`A scripted agent, with no model, builds a small interpreter in the ${sandbox} sandbox.`);
  onMessage('It replays reference patches and makes one mistake. The tests and the scores are real.\n');
  const options = withDefaults({
    ...readFlags({ out }),
    agent: 'scripted',
    agentCmd: `node ${shellWord(`${agent}/agent.js`)}`,
    mount: [agent, `${task}/gold`],
    sandbox,
  });
  // The only warning would be that the agent can see the patches, which was just said.
  const plan = await planRun(await selectForRun([task], options, onMessage), options, BUILT_IN, () => undefined);
  return createRun(plan, onMessage);
}
