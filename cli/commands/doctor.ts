import type { Command } from 'commander';
import { EXIT } from '../exit.js';
import { printJson } from '../terminal/print.js';
import { examples } from './options.js';

export function doctorCommand(program: Command): Command {
  return program
    .command('doctor')
    .summary('Check that this machine has what Pawl needs.')
    .description(
      'Checks this machine for the programs, sandboxes, model keys and disk space that Pawl uses, and says what ' +
        'is missing.',
    )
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
