import { basename, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { printJson, warn } from '../terminal/print.js';

type Format = 'text' | 'markdown' | 'csv' | 'json';

export function compareCommand(program: Command): Command {
  return program
    .command('compare')
    .description('set runs side by side, with paired differences and their intervals')
    .argument('<run...>', 'run folders')
    .addOption(
      new Option('--format <format>', 'how to print it').choices(['text', 'markdown', 'csv', 'json']).default('text'),
    )
    .addHelpText('after', '\nExample:\n  pawl compare runs/codex runs/claude --format markdown')
    .action(async (paths: string[], { format, json }: { format: Format; json?: boolean }) => {
      const { RunFolder } = await import('../../traces/run-folder.js');
      const { compareRuns } = await import('../../traces/comparison.js');
      const { FORMATS } = await import('../compare/formats.js');
      const short = paths.map((path) => basename(resolve(path)));
      const names = new Set(short).size === paths.length ? short : paths;
      const comparison = await compareRuns(paths.map((path, index) => [names[index]!, RunFolder.existing(path)]));
      if (json || format === 'json') printJson(comparison);
      else console.log(FORMATS[format](comparison).join('\n').trimEnd());
      for (const warning of comparison.warnings) warn(warning);
    });
}
