import type { Command } from 'commander';
import { InputError } from '../../dags/input-error.js';
import type { Flags } from '../run-options.js';
import { printJson, warn } from '../terminal/print.js';
import { collect, withSandboxOptions, withSelectionOptions } from './options.js';

export function runCommand(program: Command): Command {
  const command = program
    .command('run')
    .description('run an agent on tasks, and score it')
    .argument('[task...]', "a task folder, or a folder of them (default with --replay: the recorded run's)")
    .optionsGroup('Agent:')
    .option('--agent <name>', 'claude-code, codex, oracle, noop and others, or the path of an adapter')
    .option('--agent-cmd <command>', 'any shell command as the agent, run once a round')
    .option('--agent-file <file>', 'your own agent, as YAML')
    .option('--model <model>', 'the model that the agent uses')
    .option('--guidance <file>', 'advice for every prompt, such as the file that `pawl tune` writes')
    .option('--judge-model <model>', 'for a PRD task: the model that judges what no rule settles')
    .optionsGroup('Loop:')
    .option('--loop <loop>', 'single, ralph, goal or dynamic (default: ralph)')
    .option('--workers <n>', 'with dynamic: agents at a time (default: 4)')
    .option('--route <by>', "with dynamic: plan, the agent's own, or dag, the task's (default: plan)")
    .option('--ratchet', 'undo a round that ends with a regression')
    .option('--feedback <list>', 'status, compile, lint, tests-partial, tests, novice, expert (default: none)')
    .option('--feedback-model <model>', 'the model that writes novice and expert feedback')
    .option('--replay <run>', "begin each round from a recorded run's code and feedback")
    .option('--rounds <n>', 'the most rounds; 0 is no limit (default: 3)')
    .option('--poll <time>', 'the cadence of snapshots; 0 takes them only when a round ends (default: 15s)')
    .option('--recheck <n>', 'further tries that tell a flaky test from a regression (default: 1)')
    .option('--preset <name>', "loopsbench: that harness's round times, and no recheck")
    .optionsGroup('Budgets:')
    .option('--agent-time <time>', "the agent's time in all, as 90s, 30m, 2h or 3d (default: the task's, else 2h)")
    .option('--round-time <time>', "the agent's time in one round (default: what is left)")
    .option('--max-trial-tokens <n>', 'cut a trial off after this many tokens, in and out')
    .option('--max-trial-steps <n>', 'cut a trial off after this many model calls')
    .option('--max-trial-cost <usd>', 'cut a trial off at this cost')
    .option('--max-run-cost <usd>', 'pause the run at this cost; it can be resumed with more')
    .option('--prices <file>', 'prices by model, as YAML, in place of the built-in ones');
  return withSandboxOptions(withSelectionOptions(command))
    .option('--network <mode>', "gateway, the agent's only way out, or open (default: gateway)")
    .option('--allow-host <host>', 'let the agent reach a host, through a proxy; repeatable', collect)
    .option('--mount <path>', 'show the agent a host path, read-only; repeatable', collect)
    .option('--env <name[=value]>', 'pass the agent a variable; repeatable', collect)
    .optionsGroup('Fleet:')
    .option('--temporal <address>', 'a Temporal server in place of the embedded one')
    .option('--store <location>', 'a shared folder or s3://bucket/prefix; with --temporal, `pawl worker`s play the run')
    .option('--detach', 'start the run on the fleet, and leave')
    .option('--testers <who>', "own, the agent's worker, or any (default: own)")
    .option('--worker-timeout <time>', 'how long a worker may be silent before its trials move (default: 1m)')
    .option('--metrics <address>', "serve Temporal's Prometheus metrics, as on 127.0.0.1:9464")
    .optionsGroup('Options:')
    .option('--attempts <k>', 'trials for each task (default: 1)')
    .option('--concurrency <n>', 'trials at a time (default: 4)')
    .option('--fail-under <rate>', 'exit 1 if the resolve rate is below this')
    .option('--out <run>', 'the run folder (default: runs/<time>-<agent>)')
    .option(
      '--config <file>',
      'the same settings as YAML, with camelCase keys and a matrix, or a LoopsBench run file; flags win',
    )
    .option('--dry-run', 'list what would run and the most that it could cost, and run nothing')
    .option('--estimate-from <run>', 'with --dry-run: estimate time and cost from this earlier run')
    .addHelpText('after', '\nExample:\n  pawl run examples/tasks/calc --agent oracle')
    .action(run);
}

async function run(
  paths: string[],
  flags: Flags & { json?: boolean; dryRun?: boolean; detach?: boolean; estimateFrom?: string },
): Promise<void> {
  const { isFleet, readRunOrder } = await import('../run-options.js');
  const { BUILT_IN } = await import('../parts.js');
  const { planRun, selectForRun } = await import('../plan-run.js');
  const { attendRun } = await import('../attend-run.js');
  const order = await readRunOrder(flags, warn);
  const isDry = flags.dryRun ?? flags.estimateFrom !== undefined;
  const options = { ...order.options, dryRun: isDry };
  if (flags.detach && !isFleet(options))
    throw new InputError('--detach: only a fleet goes on by itself. Add --temporal and --store.');
  const selection = await selectForRun(paths, options, warn);
  if (order.cells) {
    const cells = order.cells.map((cell) => ({ ...cell, options: { ...cell.options, dryRun: isDry } }));
    return (await import('../experiment/start.js')).startExperiment(selection, cells, flags);
  }
  const plan = await planRun(selection, options, BUILT_IN, warn);
  if (options.dryRun) {
    const { dryRun, dryRunLines } = await import('../dry-run.js');
    const forecast = await dryRun(plan, flags.estimateFrom);
    return flags.json ? printJson(forecast) : console.log(dryRunLines(forecast, options.concurrency).join('\n'));
  }
  const { createRun } = await import('../create-run.js');
  await attendRun(await createRun(plan, warn), { json: flags.json, detach: flags.detach, metrics: options.metrics });
}
