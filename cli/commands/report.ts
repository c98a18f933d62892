import { resolve } from 'node:path';
import type { Command } from 'commander';
import { printJson } from '../terminal/print.js';
import { examples } from './options.js';

export function reportCommand(program: Command): Command {
  return program
    .command('report')
    .description('write runs, audits or judgings as one page that works offline')
    .argument('<run...>', "run folders, or an experiment's")
    .option('--out <file>', 'the page (default: report.html, in the folder if there is only one)')
    .addHelpText('after', examples('pawl report runs/one runs/other --out both.html'))
    .action(async (paths: string[], { out, json }: { out?: string; json?: boolean }) => {
      const { writeReport } = await import('../../engine/report/write.js');
      const file = await writeReport(paths, out);
      if (json) printJson({ format: 1, report: resolve(file) });
      else console.log(file);
    });
}
