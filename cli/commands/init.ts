import { copyFileSync, cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { shellWord } from '../../agents/shell.js';
import type { DraftFlags } from '../draft/attend.js';
import { inPackage } from '../paths.js';
import { printJson } from '../terminal/print.js';
import { collect, withSandboxOptions } from './options.js';

const EXAMPLES = `
Examples:
  pawl init my-task && pawl check my-task
  pawl init my-task --from-prd PRD.md --agent claude-code --model MODEL`;

export function initCommand(program: Command): Command {
  const command = program
    .command('init')
    .description('start a task: a small one that passes `check`, or one drafted from a PRD')
    .argument('<task>', 'a folder that is new or empty, or that holds a draft')
    .optionsGroup('Drafting:')
    .option('--from-prd <file>', 'have an agent draft criteria and a scaffold for these requirements')
    .option('--comment <text>', 'have the agent revise the draft; repeatable', collect)
    .option('--accept', 'check the draft once more, and finish')
    .option('--agent <name>', 'the agent that drafts, as for `run`')
    .option('--agent-cmd <command>', 'any shell command as the agent')
    .option('--agent-file <file>', 'your own agent, as YAML')
    .option('--model <model>', 'the model that the agent uses')
    .option('--judge-model <model>', 'allows criteria that no rule settles, and judges them')
    .option('--agent-time <time>', "the agent's time in each round (default: 2h)")
    .option('--max-trial-cost <usd>', 'cut each round off at this cost')
    .option('--prices <file>', 'prices by model, as YAML')
    .option('--test-timeout <time>', "the limit for one of a criterion's commands (default: 2m)");
  return withSandboxOptions(command)
    .option('--network <mode>', "gateway, the agent's only way out, or open (default: gateway)")
    .option('--allow-host <host>', 'let the agent reach a host, through a proxy; repeatable', collect)
    .option('--mount <path>', 'show the agent a host path, read-only; repeatable', collect)
    .option('--env <name[=value]>', 'pass the agent a variable; repeatable', collect)
    .optionsGroup('Options:')
    .option('--temporal <address>', 'a Temporal server in place of the embedded one')
    .addHelpText('after', EXAMPLES)
    .action(async (folder: string, flags: DraftFlags) => {
      const drafts = Object.keys(flags).some((flag) => flag !== 'json');
      await (drafts ? (await import('../draft/attend.js')).attendDraft(folder, flags) : copyStarter(folder, flags));
    });
}

async function copyStarter(folder: string, { json }: DraftFlags): Promise<void> {
  (await import('../draft/folder.js')).assertEmpty(folder);
  cpSync(inPackage('examples/starter'), folder, { recursive: true });
  copyFileSync(inPackage('docs/pawl.schema.json'), join(folder, 'pawl.schema.json'));
  if (json) return printJson({ format: 1, task: resolve(folder) });
  const word = shellWord(folder);
  console.log(`Made a task of two units. Edit ${join(folder, 'pawl.yaml')}, and then:\n`);
  console.log(`  pawl check ${word}\n  pawl run ${word} --agent oracle`);
}
