import type { Command } from 'commander';

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withSelectionOptions(command: Command): Command {
  return command
    .optionsGroup('Tasks:')
    .option('--include <glob>', 'only the tasks whose ids fit; repeatable', collect)
    .option('--exclude <glob>', 'not the tasks whose ids fit; repeatable', collect)
    .option('--test-timeout <time>', "the limit for one build or test command (default: the task's)");
}

export function withSandboxOptions(command: Command): Command {
  return command
    .optionsGroup('Sandbox:')
    .option('--sandbox <name>', 'auto, docker, bubblewrap or local (default: auto)')
    .option('--image <image>', "a Docker image in place of the task's")
    .option('--platform <platform>', "the image's platform, such as linux/amd64")
    .option('--cpus <n>', 'the CPUs of each container')
    .option('--memory <size>', 'the memory of each container, such as 4g')
    .option('--processes <n>', 'the processes of each container')
    .option('--network <mode>', "gateway, the agent's only way out, or open (default: gateway)");
}
