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
    .option('--processes <n>', 'the processes of each container');
}

/** For the commands that test a repository's commits. */
export function withHistoryOptions(command: Command): Command {
  command
    .optionsGroup('Commits:')
    .option('--range <a..b>', 'the commits after A, which is the baseline (default: the last 100)')
    .option('--since <time>', 'the commits since a date, or since 12h or 3d ago')
    .optionsGroup('Tests:')
    .option('--test <command>', 'the test command (default: recognised at each commit)')
    .option('--test-files <glob>', 'the files that are tests; repeatable (default: the usual places)', collect)
    .option('--setup <command>', 'fetches dependencies, again when a manifest changes; `none` for no step')
    .option('--build <command>', 'runs before the tests; `none` for no step')
    .option('--results <format>', 'auto, junit, tap, pytest, go, cargo or exit-code (default: auto)')
    .option('--reports <glob>', 'JUnit XML files that the tests write; repeatable', collect)
    .option('--test-timeout <time>', 'the limit for one build or test command (default: 10m)')
    .option('--concurrency <n>', 'commits at a time (default: one for each CPU, 8 at most)')
    .option('--no-cache', 'test again what an earlier run has tested');
  return withSandboxOptions(command)
    .option('--service <name=image>', 'a container beside the tests, such as db=postgres:16; repeatable', collect)
    .option('--mount <path>', 'show the tests a host path, read-only; repeatable', collect)
    .option('--env <name[=value]>', 'pass the tests a variable; repeatable', collect)
    .optionsGroup('Options:')
    .option('--config <file>', 'the same settings as YAML, with camelCase keys; flags win');
}
