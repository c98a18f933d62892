import type { Command } from 'commander';
import { EXIT } from '../exit.js';
import { printJson } from '../terminal/print.js';
import { examples } from './options.js';

export function doctorCommand(program: Command): Command {
  return program
    .command('doctor')
    .description('say what this machine has and lacks')
    .addHelpText('after', examples('pawl doctor'))
    .action(async ({ json }: { json?: boolean }) => {
      const { examineMachine } = await import('../../engine/doctor.js');
      const { colours, table } = await import('../terminal/text.js');
      const checks = await examineMachine();
      const { green, red, yellow } = colours(process.stdout);
      const rows = checks.map(({ name, ok, required, detail }) => [
        ok ? green('✓') : required ? red('✗') : yellow('–'),
        name,
        detail,
      ]);
      if (json) printJson({ format: 1, checks });
      else console.log(table(rows).join('\n'));
      if (checks.some(({ ok, required }) => required && !ok)) process.exitCode = EXIT.infrastructure;
    });
}
