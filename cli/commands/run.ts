import type { Command } from 'commander';
import type { Flags } from '../run-options.js';
import { note } from '../terminal/print.js';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function runCommand(program: Command): Command {
  return program
    .command('run')
    .description('run an agent on tasks, and score it')
    .argument('<task...>', 'a task folder, or a folder of them')
    .option('--agent <name>', 'claude-code, codex, oracle, noop and others, or the path of an adapter')
    .option('--agent-cmd <command>', 'any shell command as the agent, run once a round')
    .option('--agent-file <file>', 'your own agent, as YAML')
    .option('--model <model>', 'the model that the agent uses')
    .option('--loop <loop>', 'single or ralph (default: ralph)')
    .option('--rounds <n>', 'the most rounds; 0 is no limit (default: 3)')
    .option('--agent-time <time>', "the agent's time in all, as 90s, 30m, 2h or 3d (default: the task's, else 2h)")
    .option('--round-time <time>', "the agent's time in one round (default: what is left)")
    .option('--max-trial-tokens <n>', 'cut a trial off after this many tokens, in and out')
    .option('--max-trial-steps <n>', 'cut a trial off after this many model calls')
    .option('--max-trial-cost <usd>', 'cut a trial off at this cost')
    .option('--max-run-cost <usd>', 'pause the run at this cost; it can be resumed with more')
    .option('--prices <file>', 'prices by model, as YAML, in place of the built-in ones')
    .option('--poll <time>', 'the cadence of snapshots; 0 takes them only when a round ends (default: 15s)')
    .option('--recheck <n>', 'further tries that tell a flaky test from a regression (default: 1)')
    .option('--attempts <k>', 'trials for each task (default: 1)')
    .option('--concurrency <n>', 'trials at a time (default: 4)')
    .option('--sandbox <name>', 'auto, docker, bubblewrap or local (default: auto)')
    .option('--image <image>', "a Docker image in place of the task's")
    .option('--platform <platform>', "the image's platform, such as linux/amd64")
    .option('--cpus <n>', 'the CPUs of each container')
    .option('--memory <size>', 'the memory of each container, such as 4g')
    .option('--processes <n>', 'the processes of each container')
    .option('--network <mode>', "gateway, the agent's only way out, or open (default: gateway)")
    .option('--allow-host <host>', 'let the agent reach a host, through a proxy; repeatable', collect)
    .option('--mount <path>', 'show the agent a host path, read-only; repeatable', collect)
    .option('--env <name[=value]>', 'pass the agent a variable; repeatable', collect)
    .option('--fail-under <rate>', 'exit 1 if the resolve rate is below this')
    .option('--out <run>', 'the run folder (default: runs/<time>-<agent>)')
    .option('--config <file>', 'the same settings as YAML, with camelCase keys; flags win')
    .addHelpText('after', '\nExample:\n  pawl run examples/tasks/calc --agent oracle')
    .action(async (tasks: string[], flags: Flags & { json?: boolean }) => {
      const { readRunOptions } = await import('../run-options.js');
      const { createRun } = await import('../create-run.js');
      const { attendRun, BUILT_IN } = await import('../attend-run.js');
      await attendRun(await createRun(tasks, await readRunOptions(flags), BUILT_IN, note), { json: flags.json });
    });
}
