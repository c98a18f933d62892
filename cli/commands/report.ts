import { resolve } from 'node:path';
import type { Command } from 'commander';
import { printJson } from '../terminal/print.js';
import { examples } from './options.js';

export function reportCommand(program: Command): Command {
  return program
    .command('report')
    .summary('Write a report of runs as one HTML file.')
    .description(
      'Writes a report as one HTML file that works offline. It takes the folders that `pawl run`, `pawl audit` ' +
        'and `pawl judge` write.',
    )
    .argument('<run...>', 'the folders of runs, or of an experiment')
    .option(
      '--out <file>',
      "the file to write (default: report.html in the run's folder, or in the current folder if you name several)",
    )
    .addHelpText('after', examples('pawl report runs/one runs/other --out both.html'))
    .action(async (paths: string[], { out, json }: { out?: string; json?: boolean }) => {
      const { writeReport } = await import('../../engine/report/write.js');
      const file = await writeReport(paths, out);
      if (json) printJson({ format: 1, report: resolve(file) });
      else console.log(file);
    });
}
