import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { AuditOutputs } from '../audit/show.js';
import { examples, recheck, withHistoryOptions } from './options.js';

export function auditCommand(program: Command): Command {
  const command = program
    .command('audit')
    .description('find the behaviour that a git history lost on its way')
    .argument('[repo]', 'a git repository', '.');
  return withHistoryOptions(command)
    .option('--all-commits', 'walk the commits that merges hide, too')
    .option('--every <n>', 'test every nth commit, and bisect each change')
    .option('--exhaustive', 'run each earlier version of the tests on every later commit')
    .addOption(recheck(2))
    .option('--accept <file>', 'findings that are meant, as YAML')
    .option('--write-accept <file>', 'write such a file, with all that is open')
    .option('--markdown <file>', 'write the findings for a pull request')
    .option('--out <folder>', "the audit's folder (default: runs/, or Pawl's cache if that is in the repository)")
    .addHelpText('after', examples('pawl audit . --since yesterday'))
    .action(async (path: string, flags: AuditOutputs & Record<string, unknown>) => {
      const { readAcceptFile } = await import('../../procedures/audit/accept-file.js');
      const { attend } = await import('../audit/attend.js');
      const { readHistoryOptions } = await import('../../procedures/history/options.js');
      const { startHistoryRun } = await import('../../procedures/history/start.js');
      const { every = 1, exhaustive = false, accept } = await readHistoryOptions(flags);
      // The file that is about to be written may not be there yet, and what it holds already must not be lost.
      const files = [accept, flags.writeAccept].filter(
        (file) => file !== undefined && (file !== flags.writeAccept || existsSync(file)),
      );
      const accepted = (await Promise.all([...new Set(files as string[])].map(readAcceptFile))).flat();
      await attend(await startHistoryRun(path, flags, { kind: 'audit', every, exhaustive, accepted }), flags);
    });
}
