import { Option, type Command } from 'commander';
import type { Format } from '../compare/show.js';
import { examples, formats } from './options.js';

export function compareCommand(program: Command): Command {
  return program
    .command('compare')
    .summary('Compare the scores of several runs.')
    .description(
      'Shows the scores of several runs side by side, with the differences on the tasks that they share and a ' +
        'confidence interval for each.',
    )
    .argument('<run...>', 'the folders of runs, or of an experiment')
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
