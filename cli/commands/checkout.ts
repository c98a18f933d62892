import type { Command } from 'commander';
import { shortPath } from '../../engine/paths.js';
import { printable, trialName } from '../../engine/text.js';
import { printJson } from '../terminal/print.js';
import { examples } from './options.js';

export function checkoutCommand(program: Command): Command {
  return program
    .command('checkout')
    .summary("Copy the agent's files at a checkpoint into a folder.")
    .description("Copies the agent's files, as they were at one checkpoint of a run, into a folder.")
    .argument('<run>', "the run's folder, usually one in runs/")
    .argument('<task>', "the task's id, which is the name of its folder")
    .argument('<checkpoint>', "a checkpoint's number; 0 is what the agent started from")
    .argument('<folder>', 'a new or empty folder')
    .option('--attempt <n>', 'which attempt at the task', '1')
    .addHelpText('after', examples('pawl checkout runs/2026-01-05-093000-oracle calc 2 calc-at-2'))
    .action(
      async (
        path: string,
        task: string,
        checkpoint: string,
        folder: string,
        flags: { attempt: string; json?: boolean },
      ) => {
        const { openToRead } = await import('../../engine/folders/open-to-read.js');
        const { checkOut } = await import('../../engine/inspect/checkout.js');
        const checkout = await checkOut(await openToRead(path), { task, attempt: flags.attempt, checkpoint, folder });
        if (flags.json) return printJson(checkout);
        const what = `Checkpoint ${checkout.checkpoint} of ${trialName(task, checkout.attempt)} (round ${checkout.round})`;
        console.log(printable(`${what} is in ${shortPath(checkout.folder)}`));
      },
    );
}
