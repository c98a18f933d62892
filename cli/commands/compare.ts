import type { Command } from 'commander';
import type { Format } from '../compare/show.js';
import { examples, formats } from './options.js';

export function compareCommand(program: Command): Command {
  return program
    .command('compare')
    .description('set runs side by side, with paired differences and their intervals')
    .argument('<run...>', "run folders, or an experiment's")
    .addOption(formats('markdown', 'csv', 'json'))
    .addHelpText('after', examples('pawl compare runs/codex runs/claude --format markdown'))
    .action(async (paths: string[], { format, json }: { format: Format; json?: boolean }) => {
      const { compareFolders } = await import('../../engine/compare/compare.js');
      const { printComparison } = await import('../compare/show.js');
      printComparison(await compareFolders(paths), json ? 'json' : format);
    });
}
