import type { Command } from 'commander';
import type { AuditFlags } from '../audit/index.js';
import { examples, repeatable, withGateOptions, withHistoryOptions } from './options.js';

export function auditCommand(program: Command): Command {
  const command = program
    .command('audit')
    .summary('Find the commits that broke, removed or rewrote passing tests.')
    .description(
      "Runs a repository's tests along its git history, and names each commit that broke, removed or rewrote a " +
        'test that had passed. It exits 1 if such a finding has been neither repaired nor accepted.',
    )
    .argument('[repo]', 'a git repository', '.');
  return withGateOptions(withHistoryOptions(command))
    .optionsGroup('Commits:')
    .option('--all-commits', 'also test the commits inside merged branches')
    .option('--every <n>', 'test only every nth commit, and bisect wherever a result changes')
    .option('--exhaustive', 'run each earlier version of the tests on every later commit')
    .optionsGroup('Findings:')
    .addOption(
      repeatable('--accept-commit <commit>', "accept all of this commit's findings, by adding it to the accept file"),
    )
    .option('--trust-trailers', 'let a commit accept its own findings with a `Pawl-Accept:` trailer')
    .optionsGroup('Options:')
    .option(
      '--out <folder>',
      "where to write the results (default: a new folder in runs/, or in Pawl's cache if you are inside the repository)",
    )
    .addHelpText(
      'after',
      examples('pawl audit . --since yesterday', 'pawl audit . --range main..HEAD --markdown findings.md'),
    )
    .action(async (path: string, flags: AuditFlags) => (await import('../audit/index.js')).start(path, flags));
}
