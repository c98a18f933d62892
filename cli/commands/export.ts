import type { Command } from 'commander';
import type { ExportFlags } from '../../engine/export/export-runs.js';
import { examples } from './options.js';

export function exportCommand(program: Command): Command {
  return program
    .command('export')
    .description('write trajectories as chat-format JSON Lines, for fine-tuning tools')
    .argument('<run...>', 'folders of `pawl run` or `pawl judge`')
    .option('--resolved', 'only trials that were resolved')
    .option('--valid-calls', 'only conversations whose tool calls are all known to be valid')
    .option('--agreeing', 'only judgings whose score equals its label')
    .option('--out <file>', 'where to write them (default: standard output)')
    .addHelpText('after', examples('pawl export runs/2026-01-05-093000-tfd --resolved --valid-calls --out sft.jsonl'))
    .action(async (paths: string[], flags: ExportFlags) => {
      const { exportRuns } = await import('../../engine/export/export-runs.js');
      await exportRuns(paths, flags);
    });
}
