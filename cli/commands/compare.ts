import { Option, type Command } from 'commander';
import type { Format } from '../compare/show.js';
import { examples, formats } from './options.js';

export function compareCommand(program: Command): Command {
  return program
    .command('compare')
    .description('set runs side by side, with paired differences and their intervals')
    .argument('<run...>', "run folders, or an experiment's")
    .addOption(formats('markdown', 'csv', 'json'))
    .addOption(
      new Option('--curves', 'print score against time, tokens and cost, as CSV').conflicts(['format', 'json']),
    )
    .addHelpText(
      'after',
      examples(
        'pawl compare runs/codex runs/claude --format markdown',
        'pawl compare runs/isolated runs/continuous',
        'pawl compare runs/loops --curves > curves.csv',
      ),
    )
    .action(async (paths: string[], { format, json, curves }: { format: Format; json?: boolean; curves?: boolean }) => {
      const { compareFolders } = await import('../../engine/compare/compare.js');
      const { printComparison } = await import('../compare/show.js');
      printComparison(await compareFolders(paths), curves ? 'curves' : json ? 'json' : format);
    });
}
