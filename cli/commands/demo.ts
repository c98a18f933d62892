import type { Command } from 'commander';
import { note } from '../terminal/print.js';
import { examples } from './options.js';

export function demoCommand(program: Command): Command {
  return program
    .command('demo')
    .summary('Watch a scripted agent work on an example task.')
    .description(
      'Runs a scripted agent on an example task, and writes a report of it. It needs no model, key or Docker.',
    )
    .option('--out <folder>', 'where to write the run (default: runs/<time>-scripted)')
    .addHelpText('after', examples('pawl demo'))
    .action(async ({ json, out }: { json?: boolean; out?: string }) => {
      const { createDemo } = await import('../../engine/demo.js');
      const { watchRun } = await import('../run/watch.js');
      await watchRun(await createDemo(out, note), { json });
    });
}
