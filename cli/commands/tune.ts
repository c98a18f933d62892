import type { Command } from 'commander';

export function tuneCommand(program: Command): Command {
  return program
    .command('tune')
    .description('write guidance for agents in a repository, and refine it with a model')
    .argument('[repo]', 'a git repository, or a folder of one', '.')
    .option('--model <model>', 'writes, attempts and grades the probes (default: none, for static guidance only)')
    .option('--iterations <n>', 'the most times that the guidance is edited (default: 5)')
    .option('--probes <n>', 'probes in each iteration (default: 10)')
    .option('--concurrency <n>', 'model calls at a time (default: 4)')
    .option('--max-run-cost <usd>', 'pause once this much is spent')
    .option('--prices <file>', 'the prices of models that Pawl does not know')
    .option('--write <file>', "put the guidance here too (default: only in the run's folder)")
    .option('--force', 'let --write replace a file')
    .option('--out <folder>', "the run's folder (default: runs/, or Pawl's cache if that is in the repository)")
    .addHelpText('after', '\nExample:\n  pawl tune . --model gpt-5 --max-run-cost 5 --write GUIDANCE.md')
    .action(async (path: string, flags: { json?: boolean } & Record<string, unknown>) => {
      const { attend } = await import('../tune/attend.js');
      const { startTuning } = await import('../tune/start.js');
      await attend(await startTuning(path, flags), { json: flags.json });
    });
}
