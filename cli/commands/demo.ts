import type { Command } from 'commander';
import { inPackage } from '../../engine/paths.js';
import { note } from '../terminal/print.js';
import { examples } from './options.js';

export function demoCommand(program: Command): Command {
  return program
    .command('demo')
    .description('watch a scripted agent play the example task; it needs no key')
    .option('--out <folder>', 'the run folder (default: runs/<time>-scripted)')
    .addHelpText('after', examples('pawl demo'))
    .action(async ({ json, out }: { json?: boolean; out?: string }) => {
      const { shellWord } = await import('../../agents/shell.js');
      const { bubblewrap } = await import('../../sandbox/bubblewrap.js');
      const { readRunOptions } = await import('../../engine/options/run-options.js');
      const { selectTasks } = await import('../../engine/run/select-tasks.js');
      const { planRun } = await import('../../engine/run/plan-run.js');
      const { createRun } = await import('../../engine/run/create-run.js');
      const { BUILT_IN } = await import('../../engine/run/parts.js');
      const { attendRun } = await import('../run/watch.js');

      const [task, agent] = [inPackage('examples/tasks/calc'), inPackage('examples/scripted-agent')];
      const sandbox = (await bubblewrap.probe()) ? 'local' : 'bubblewrap';
      note(`A scripted agent, with no model, builds a small interpreter in the ${sandbox} sandbox.`);
      note('It replays reference patches and makes one mistake. The tests and the scores are real.\n');
      const options = await readRunOptions({
        agent: 'scripted',
        agentCmd: `node ${shellWord(`${agent}/agent.js`)}`,
        mount: [agent, `${task}/gold`],
        sandbox,
        out,
      });
      // The only warning would be that the agent can see the patches, which was just said.
      const plan = await planRun(await selectTasks([task], options, note), options, BUILT_IN, () => undefined);
      await attendRun(await createRun(plan, note), { json });
    });
}
