import type { Command } from 'commander';
import { examples, shared } from './options.js';

export function tuneCommand(program: Command): Command {
  return program
    .command('tune')
    .summary('Write advice for agents that work in a repository.')
    .description(
      'Writes guidance, a short file of advice for agents that work in a repository. With --model, it improves ' +
        'the guidance by trying it on probes, which are small problems that the model invents. Use the result ' +
        'with `pawl run --guidance`.',
    )
    .argument('[repo]', 'a git repository, or a folder inside one', '.')
    .addOption(
      shared(
        'model',
        "the model that writes, attempts and grades the probes (default: none, and the guidance comes from the repository's files alone)",
      ),
    )
    .option('--iterations <n>', 'the most times that the guidance is edited (default: 5)')
    .option('--probes <n>', 'how many probes each iteration has (default: 10)')
    .addOption(shared('concurrency', 'how many model calls go on at a time (default: 4)'))
    .addOption(shared('maxRunCost'))
    .addOption(shared('prices'))
    .option('--write <file>', 'also write the guidance to this file')
    .option('--force', 'let --write replace a file that exists')
    .option(
      '--out <folder>',
      "where to write the results (default: a new folder in runs/, or in Pawl's cache if you are inside the repository)",
    )
    .addHelpText('after', examples('pawl tune . --model MODEL --max-run-cost 5 --write GUIDANCE.md'))
    .action(async (path: string, flags: { json?: boolean }) => (await import('../tune/index.js')).start(path, flags));
}
