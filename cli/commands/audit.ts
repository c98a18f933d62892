import type { Command } from 'commander';
import type { AuditFlags } from '../audit/index.js';
import { examples, repeatable, withGateOptions, withHistoryOptions } from './options.js';

export function auditCommand(program: Command): Command {
  const command = program
    .command('audit')
    .description('find the behaviour that a git history lost on its way')
    .argument('[repo]', 'a git repository', '.');
  return withGateOptions(withHistoryOptions(command))
    .option('--all-commits', 'walk the commits that merges hide, too')
    .option('--every <n>', 'test every nth commit, and bisect each change')
    .option('--exhaustive', 'run each earlier version of the tests on every later commit')
    .addOption(repeatable('--accept-commit <commit>', 'add a commit to the accept file, with all its findings'))
    .option('--trust-trailers', 'let a commit accept its own findings with a `Pawl-Accept:` trailer')
    .option('--out <folder>', "the audit's folder (default: runs/, or Pawl's cache if that is in the repository)")
    .addHelpText('after', examples('pawl audit . --since yesterday'))
    .action(async (path: string, flags: AuditFlags) => (await import('../audit/index.js')).start(path, flags));
}
