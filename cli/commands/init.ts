import { copyFileSync, cpSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { shellWord } from '../../agents/shell.js';
import { InputError } from '../../dags/input-error.js';
import { inPackage } from '../paths.js';
import { printJson } from '../terminal/print.js';

export function initCommand(program: Command): Command {
  return program
    .command('init')
    .description('start a task: a small one that passes `check` as it stands')
    .argument('<task>', 'a folder that is new or empty')
    .addHelpText('after', '\nExample:\n  pawl init my-task && pawl check my-task')
    .action((folder: string, { json }: { json?: boolean }) => {
      if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
        throw new InputError(`${folder}: it already holds something. Name a new or empty folder.`);
      }
      cpSync(inPackage('examples/starter'), folder, { recursive: true });
      copyFileSync(inPackage('docs/pawl.schema.json'), join(folder, 'pawl.schema.json'));
      if (json) return printJson({ format: 1, task: resolve(folder) });
      const word = shellWord(folder);
      console.log(`Made a task of two units. Edit ${join(folder, 'pawl.yaml')}, and then:\n`);
      console.log(`  pawl check ${word}\n  pawl run ${word} --agent oracle`);
    });
}
