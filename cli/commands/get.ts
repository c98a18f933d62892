import type { Command } from 'commander';
import type { GetFlags } from '../get/index.js';
import { examples } from './options.js';

export function getCommand(program: Command): Command {
  return program
    .command('get')
    .summary('Build a ready-made set of tasks, or list the sets.')
    .description(
      'Builds a set of tasks that ships with Pawl, from packages that it downloads. Without a name, it lists ' +
        'the sets.',
    )
    .argument('[set]', "a set's name; leave it out to list the sets")
    .option('--out <folder>', "a new or empty folder for the tasks (default: the set's name)")
    .addHelpText('after', examples('pawl get', 'pawl get core --out core && pawl run core --agent oracle'))
    .action(async (set: string | undefined, flags: GetFlags) => (await import('../get/index.js')).start(set, flags));
}
