import type { Command } from 'commander';
import { InputError } from '../../engine/errors.js';
import { note, printJson, warn } from '../terminal/print.js';
import { examples } from './options.js';

export function viewCommand(program: Command): Command {
  return program
    .command('view')
    .summary('Show runs in a browser, and update them as they go on.')
    .description(
      'Serves the report of your runs on this machine, and prints its address. The page updates while runs go ' +
        'on. Ctrl-C ends the server, and does not affect the runs.',
    )
    .argument('[run...]', 'the folders of runs (default: all in runs/, including those that start later)')
    .option('--port <n>', 'the port on 127.0.0.1; 0 picks a free one', '0')
    .addHelpText('after', examples('pawl view'))
    .action(async (paths: string[], { port, json }: { port: string; json?: boolean }) => {
      if (!/^\d+$/.test(port) || Number(port) > 65535)
        throw new InputError('--port: expected a whole number up to 65535.');
      const { serveReport } = await import('../../engine/report/serve.js');
      const url = await serveReport(paths, Number(port), warn);
      if (json) printJson({ format: 1, url });
      else console.log(url);
      note('Open that in a browser. Ctrl-C ends it, and leaves the runs alone.');
    });
}
