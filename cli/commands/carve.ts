import type { Command } from 'commander';
import { examples, repeatable, shared, withTestOptions } from './options.js';

export function carveCommand(program: Command): Command {
  const command = program
    .command('carve')
    .description('make a task from a tested library, by removing the bodies of its functions')
    .argument('<source>', 'a folder, which is only read; pypi:NAME==VERSION; or npm:NAME@VERSION')
    .requiredOption('--out <folder>', "the task's folder, new or empty")
    .option('--units <n>', 'make about this many units (default: as many as have a sensible size)')
    .addOption(repeatable('--only <glob>', 'carve only these files'))
    .option('--skeleton <folder>', 'starter code to use as the base; the source is then its solution')
    .addOption(shared('model', "have this model write the requirements (default: the functions' signatures and docs)"));
  return withTestOptions(command)
    .addHelpText(
      'after',
      examples('pawl carve pypi:toolz==1.2.0 --out toolz', 'pawl carve . --only src/parser --out ../parser'),
    )
    .action(async (source: string, flags: { out: string }) => (await import('../carve/index.js')).start(source, flags));
}
