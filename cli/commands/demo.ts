import type { Command } from 'commander';
import { note } from '../terminal/print.js';
import { examples } from './options.js';

export function demoCommand(program: Command): Command {
  return program
    .command('demo')
    .description('watch a scripted agent work on the example task; it needs no key')
    .option('--out <folder>', 'the run folder (default: runs/<time>-scripted)')
    .addHelpText('after', examples('pawl demo'))
    .action(async ({ json, out }: { json?: boolean; out?: string }) => {
      const { createDemo } = await import('../../engine/demo.js');
      const { watchRun } = await import('../run/watch.js');
      await watchRun(await createDemo(out, note), { json });
    });
}
