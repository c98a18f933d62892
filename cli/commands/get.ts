import type { Command } from 'commander';
import type { GetFlags } from '../get/index.js';
import { examples } from './options.js';

export function getCommand(program: Command): Command {
  return program
    .command('get')
    .description('build a benchmark that ships with Pawl, or list those that do')
    .argument('[set]', "a set's name; leave it out to list the sets")
    .option('--out <folder>', "the folder for its tasks, new or empty (default: the set's name)")
    .addHelpText('after', examples('pawl get', 'pawl get core --out core && pawl run core --agent oracle'))
    .action(async (set: string | undefined, flags: GetFlags) => (await import('../get/index.js')).start(set, flags));
}
