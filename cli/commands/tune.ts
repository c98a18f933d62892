import type { Command } from 'commander';
import { examples, shared } from './options.js';

export function tuneCommand(program: Command): Command {
  return program
    .command('tune')
    .description('write guidance for agents in a repository, and refine it with a model')
    .argument('[repo]', 'a git repository, or a folder of one', '.')
    .addOption(shared('model', 'writes, attempts and grades the probes (default: none, for static guidance only)'))
    .option('--iterations <n>', 'the most times that the guidance is edited (default: 5)')
    .option('--probes <n>', 'probes in each iteration (default: 10)')
    .addOption(shared('concurrency', 'model calls at a time (default: 4)'))
    .addOption(shared('maxRunCost'))
    .addOption(shared('prices'))
    .option('--write <file>', "put the guidance here too (default: only in the run's folder)")
    .option('--force', 'let --write replace a file')
    .option('--out <folder>', "the run's folder (default: runs/, or Pawl's cache if that is in the repository)")
    .addHelpText('after', examples('pawl tune . --model MODEL --max-run-cost 5 --write GUIDANCE.md'))
    .action(async (path: string, flags: { json?: boolean }) => (await import('../tune/index.js')).start(path, flags));
}
