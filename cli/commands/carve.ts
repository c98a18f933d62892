import type { Command } from 'commander';
import { examples, repeatable, shared, withTestOptions } from './options.js';

export function carveCommand(program: Command): Command {
  const command = program
    .command('carve')
    .summary('Make a task from a library by removing its function bodies.')
    .description(
      'Makes a task from a library that has tests. Pawl removes the bodies of its functions and groups them ' +
        "into units, which an agent must write again. The library's own tests decide whether it has.",
    )
    .argument('<source>', 'the library: a folder (which is not changed), pypi:NAME==VERSION or npm:NAME@VERSION')
    .optionsGroup('Task:')
    .requiredOption('--out <folder>', 'a new or empty folder for the task (required)')
    .option('--units <n>', 'make about this many units (default: as many as have a sensible size)')
    .addOption(repeatable('--only <glob>', 'remove functions only from these files'))
    .option('--skeleton <folder>', 'start the agent from this code, and use the source as its solution')
    .addOption(shared('model', "have this model write the requirements (default: the functions' signatures and docs)"));
  return withTestOptions(command)
    .addHelpText(
      'after',
      examples('pawl carve pypi:toolz==1.2.0 --out toolz', 'pawl carve . --only src/parser --out ../parser'),
    )
    .action(async (source: string, flags: { out: string }) => (await import('../carve/index.js')).start(source, flags));
}
