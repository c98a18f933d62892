import { copyFileSync, cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { shellWord } from '../../engine/text.js';
import type { DraftFlags } from '../draft/index.js';
import { inPackage } from '../../engine/paths.js';
import { printJson } from '../terminal/print.js';
import { examples, repeatable, shared, testTimeout, withAgentOptions, withAgentSandboxOptions } from './options.js';

export function initCommand(program: Command): Command {
  const command = program
    .command('init')
    .summary('Create a new task to edit.')
    .description(
      'Creates a small working task for you to edit. With --from-prd, an agent drafts a task from your ' +
        'requirements instead. All the other options but --json are for such a draft.',
    )
    .argument('<task>', 'a folder that is new or empty, or that holds a draft')
    .optionsGroup('Drafting:')
    .option('--from-prd <file>', 'have an agent draft test criteria and a reference solution for this PRD')
    .addOption(repeatable('--comment <text>', 'tell the agent what to change in the draft'))
    .option('--accept', 'check the draft once more, and finish');
  withAgentOptions(command)
    .addOption(shared('judgeModel', 'allow criteria that no fixed rule can check, and have this model score them'))
    .addOption(shared('agentTime', "the agent's time in each round (default: 2h)"))
    .addOption(shared('maxTrialCost', 'stop a round when it has cost this many US dollars (default: no limit)'))
    .addOption(shared('prices'))
    .addOption(testTimeout('2m'));
  return withAgentSandboxOptions(command)
    .optionsGroup('Options:')
    .addOption(shared('temporal'))
    .addHelpText(
      'after',
      examples(
        'pawl init my-task && pawl check my-task',
        'pawl init my-task --from-prd PRD.md --agent claude-code --model MODEL',
      ),
    )
    .action(async (folder: string, flags: DraftFlags) => {
      const drafts = Object.keys(flags).some((flag) => flag !== 'json');
      await (drafts ? (await import('../draft/index.js')).start(folder, flags) : copyStarter(folder, flags));
    });
}

async function copyStarter(folder: string, { json }: DraftFlags): Promise<void> {
  (await import('../../engine/draft/folder.js')).makeEmptyFolder(folder);
  cpSync(inPackage('examples/starter'), folder, { recursive: true });
  copyFileSync(inPackage('docs/pawl.schema.json'), join(folder, 'pawl.schema.json'));
  if (json) return printJson({ format: 1, task: resolve(folder) });
  const word = shellWord(folder);
  console.log(`Made a task of two units. Edit ${join(folder, 'pawl.yaml')}, and then:\n`);
  console.log(`  pawl check ${word}\n  pawl run ${word} --agent oracle`);
}
