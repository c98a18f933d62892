import { Option, type Command } from 'commander';

/** The flags that several commands have, so that each is spelt and described in one place. */
const SHARED = {
  agent: ['--agent <name>', 'claude-code, codex, oracle, noop and others, or the path of an adapter'],
  agentCmd: ['--agent-cmd <command>', 'any shell command as the agent, run once a round'],
  agentFile: ['--agent-file <file>', 'your own agent, as YAML'],
  model: ['--model <model>', 'the model that the agent uses'],
  judgeModel: ['--judge-model <model>', 'for a PRD task: the model that judges what no rule settles'],
  agentTime: ['--agent-time <time>', "the agent's time in all, as 90s, 30m, 2h or 3d (default: the task's, else 2h)"],
  maxTrialCost: ['--max-trial-cost <usd>', 'cut a trial off at this cost'],
  maxRunCost: ['--max-run-cost <usd>', 'pause the run at this cost; it can be resumed with more'],
  prices: ['--prices <file>', 'prices by model, as YAML, in place of the built-in ones'],
  network: ['--network <mode>', "gateway, the agent's only way out, or open (default: gateway)"],
  temporal: ['--temporal <address>', 'a Temporal server in place of the embedded one'],
  metrics: ['--metrics <address>', "serve Temporal's Prometheus metrics, as on 127.0.0.1:9464"],
  concurrency: ['--concurrency <n>', 'trials at a time (default: 4)'],
  config: ['--config <file>', 'the same settings as YAML, with camelCase keys; flags win'],
} as const;

/** One of those flags, with its usual description unless it means something else to this command. */
export function shared(name: keyof typeof SHARED, description: string = SHARED[name][1]): Option {
  return new Option(SHARED[name][0], description);
}

export function testTimeout(usually: string): Option {
  return new Option('--test-timeout <time>', `the limit for one build or test command (default: ${usually})`);
}

export function recheck(usually: number): Option {
  return new Option('--recheck <n>', `further tries that tell a flaky test from a regression (default: ${usually})`);
}

export function formats(...others: string[]): Option {
  return new Option('--format <format>', 'how to print it').choices(['text', ...others]).default('text');
}

export function repeatable(flags: string, description: string): Option {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return new Option(flags, `${description}; repeatable`).argParser(collect);
}

export function examples(...lines: string[]): string {
  return `\nExample${lines.length > 1 ? 's' : ''}:\n  ${lines.join('\n  ')}`;
}

export function withSelectionOptions(command: Command): Command {
  return command
    .optionsGroup('Tasks:')
    .addOption(repeatable('--include <glob>', 'only the tasks whose ids fit'))
    .addOption(repeatable('--exclude <glob>', 'not the tasks whose ids fit'))
    .addOption(testTimeout("the task's"));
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

/** What of the host is let into the sandbox, for the agent or whatever else runs there. */
export function withHostOptions(command: Command, guest: string): Command {
  return command
    .addOption(repeatable('--mount <path>', `show ${guest} a host path, read-only`))
    .addOption(repeatable('--env <name[=value]>', `pass ${guest} a variable`));
}

/** How a task's hidden tests are run and read. */
export function withTesterOptions(command: Command): Command {
  return command
    .optionsGroup('Tester:')
    .option('--tester-network <mode>', 'none, or open for tests that install their dependencies (default: none)')
    .addOption(repeatable('--tester-allow-host <host>', 'let the tests reach a host, through a proxy'))
    .addOption(repeatable('--pass-reward <key=min>', 'for a Harbor task: the least reward that passes'));
}

export function withAgentOptions(command: Command): Command {
  return command
    .optionsGroup('Agent:')
    .addOption(shared('agent'))
    .addOption(shared('agentCmd'))
    .addOption(shared('agentFile'))
    .addOption(shared('model'));
}

export function withLoopOptions(command: Command): Command {
  return command
    .optionsGroup('Loop:')
    .option('--loop <loop>', 'single, ralph, goal or dynamic (default: ralph)')
    .option('--workers <n>', 'with dynamic: agents at a time (default: 4)')
    .option('--route <by>', "with dynamic: plan, the agent's own, or dag, the task's (default: plan)")
    .option('--ratchet', 'undo a round that ends with a regression')
    .option('--feedback <list>', 'status, compile, lint, tests-partial, tests, novice, expert (default: none)')
    .option('--feedback-model <model>', 'the model that writes novice and expert feedback');
}

export function withBudgetOptions(command: Command, agentTime?: string): Command {
  return command
    .optionsGroup('Budgets:')
    .addOption(shared('agentTime', agentTime))
    .option('--round-time <time>', "the agent's time in one round (default: what is left)")
    .option('--max-trial-tokens <n>', 'cut a trial off after this many tokens, in and out')
    .option('--max-trial-steps <n>', 'cut a trial off after this many model calls')
    .addOption(shared('maxTrialCost'))
    .addOption(shared('maxRunCost'))
    .option('--max-wait <time>', 'suspend the run when a provider keeps a call waiting this long (default: 6h)')
    .addOption(shared('prices'));
}

export function withAgentSandboxOptions(command: Command): Command {
  withSandboxOptions(command)
    .addOption(shared('network'))
    .addOption(repeatable('--allow-host <host>', 'let the agent reach a host, through a proxy'));
  return withHostOptions(command, 'the agent');
}

/** For the commands that test a repository's commits. */
export function withHistoryOptions(command: Command): Command {
  command
    .optionsGroup('Commits:')
    .option('--range <a..b>', 'the commits after A, which is the baseline (default: the last 100)')
    .option('--since <time>', 'the commits since a date, or since 12h or 3d ago');
  return withTestOptions(command);
}

export function withTestOptions(command: Command): Command {
  command
    .optionsGroup('Tests:')
    .option('--test <command>', "the test command (default: recognised from the project's files)")
    .addOption(repeatable('--test-files <glob>', 'the files that are tests, if not in the usual places'))
    .option('--setup <command>', 'fetches dependencies, again when a manifest changes; `none` for no step')
    .option('--build <command>', 'runs before the tests; `none` for no step')
    .option('--results <format>', 'auto, junit, tap, pytest, go, cargo or exit-code (default: auto)')
    .addOption(repeatable('--reports <glob>', 'JUnit XML files that the tests write'))
    .addOption(testTimeout('10m'))
    .addOption(shared('concurrency', 'test runs at a time (default: one for each CPU, 8 at most)'))
    .option('--no-cache', 'test again what an earlier run has tested');
  withSandboxOptions(command).addOption(
    repeatable('--service <name=image>', 'a container beside the tests, such as db=postgres:16'),
  );
  return withHostOptions(command, 'the tests').optionsGroup('Options:').addOption(shared('config'));
}

/** For the commands that report lost behaviour. */
export function withGateOptions(command: Command): Command {
  return command
    .addOption(recheck(2))
    .option(
      '--fail-on <kinds>',
      'what exits 1, from broke, dropped, rewritten, never-passed, unbuilt and weakened (default: all but weakened)',
    )
    .option('--accept <file>', "findings that are meant, as YAML (default: the repository's .pawl-accept.yaml)")
    .option('--write-accept <file>', 'add all that is open to such a file')
    .option('--markdown <file>', 'write the findings for a pull request')
    .option('--dry-run', 'print the setup, commands and test files, and run nothing');
}
