import type { Command } from 'commander';
import { collect, withSandboxOptions } from './options.js';

export function judgeCommand(program: Command): Command {
  const command = program
    .command('judge')
    .description('score a project against PRD criteria')
    .argument('<project>', "the project's folder, which is only read")
    .requiredOption('--criteria <file>', "a test plan in PRDBench's format")
    .option('--model <model>', 'judges what no rule settles (default: none, and that stays unjudged)')
    .option('--repeat <n>', 'judge each criterion n times, and report the agreement (default: 1)')
    .option('--labels <file>', 'known scores, to report the alignment with')
    .option('--setup <command>', "installs the project's dependencies, once and with the network")
    .option('--test-timeout <time>', 'the limit for one command (default: 2m)')
    .option('--concurrency <n>', 'criteria at a time (default: one for each CPU, 4 at most)')
    .option('--max-run-cost <dollars>', 'pause once the model has cost this much')
    .option('--prices <file>', "the model's price, as YAML")
    .option('--out <folder>', "the judging's folder (default: runs/, or Pawl's cache if that is in the project)");
  return withSandboxOptions(command)
    .option('--mount <path>', 'show the commands a host path, read-only; repeatable', collect)
    .option('--env <name[=value]>', 'pass the commands a variable; repeatable', collect)
    .optionsGroup('Options:')
    .addHelpText('after', '\nExample:\n  pawl judge . --criteria evaluation/detailed_test_plan.json')
    .action(async (project: string, flags: { criteria: string; json?: boolean }) => {
      const { attend } = await import('../judge/attend.js');
      const { readJudgeOptions } = await import('../judge/options.js');
      const { startJudging } = await import('../judge/start.js');
      await attend(await startJudging(project, readJudgeOptions(flags)), flags);
    });
}
