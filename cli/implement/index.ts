import { planImplementation, type ImplementFlags } from '../../engine/implement/plan.js';
import { finishAtOnce, implementDryRun, startImplementation } from '../../engine/implement/start.js';
import { stopIfInterrupted } from '../interrupt.js';
import { watchRun } from '../run/watch.js';
import { printJson, warn } from '../terminal/print.js';
import { dryRunLines, implementationLines } from './text.js';

export type Flags = ImplementFlags & { json?: boolean };

export async function start(path: string, flags: Flags): Promise<void> {
  const { json } = flags;
  const plan = await planImplementation(path, flags, warn);
  if (flags.dryRun) {
    const forecast = await implementDryRun(plan, warn);
    return json ? printJson(forecast) : console.log(dryRunLines(forecast).join('\n'));
  }
  if (plan.task.units.length === 0) {
    const implementation = await finishAtOnce(plan);
    if (json) return printJson({ format: 1, trials: [], implementation });
    return console.log(
      [...implementationLines(implementation), 'Nothing is left to do, so no agent was started.'].join('\n'),
    );
  }
  const run = await stopIfInterrupted('interrupted before any agent started.', warn, (signal) =>
    startImplementation(plan, { signal, onProgress: warn }),
  );
  await watchRun(run, { json });
}
