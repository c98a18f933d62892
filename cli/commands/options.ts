import { Option, type Command } from 'commander';

/** The flags that several commands have, so that each is spelt and described in one place. */
const SHARED = {
  agent: [
    '--agent <name>',
    'claude-code, codex, copilot, gemini-cli, mini-swe-agent, opencode, qwen-code, tfd, react, oracle (applies the reference solution), noop (does nothing), or the path of your own adapter module',
  ],
  agentCmd: ['--agent-cmd <command>', 'use this shell command as the agent; it runs once in each round'],
  agentFile: ['--agent-file <file>', 'use the agent that this YAML file describes'],
  model: ['--model <model>', 'the model that the agent uses'],
  judgeModel: [
    '--judge-model <model>',
    'for a PRD task: the model that scores the criteria that no fixed rule can check',
  ],
  agentTime: [
    '--agent-time <time>',
    "the agent's time for all rounds together, written as 90s, 30m, 2h or 3d (default: the task's, else 2h)",
  ],
  maxTrialCost: ['--max-trial-cost <usd>', 'stop a trial when it has cost this many US dollars (default: no limit)'],
  maxRunCost: [
    '--max-run-cost <usd>',
    'pause the run when it has cost this many US dollars; `pawl resume` takes a higher limit (default: no limit)',
  ],
  prices: ['--prices <file>', "a YAML file of each model's price (default: the built-in prices)"],
  network: [
    '--network <mode>',
    'what the agent can reach: gateway (only its model) or open (the whole network) (default: gateway)',
  ],
  temporal: [
    '--temporal <address>',
    'the host:port of a server for Temporal, the workflow engine that Pawl runs on (default: Pawl starts its own)',
  ],
  guidance: ['--guidance <file>', 'add the advice in this file to every prompt; `pawl tune` writes such a file'],
  failUnder: ['--fail-under <rate>', 'exit 1 if the share of resolved trials is below this, such as 0.8'],
  metrics: ['--metrics <address>', 'serve Prometheus metrics at this address, such as 127.0.0.1:9464'],
  concurrency: ['--concurrency <n>', 'how many trials run at a time (default: 4)'],
  config: ['--config <file>', 'read these options from a YAML file with camelCase keys; flags override it'],
} as const;

/** One of those flags, with its usual description unless it means something else to this command. */
export function shared(name: keyof typeof SHARED, description: string = SHARED[name][1]): Option {
  return new Option(SHARED[name][0], description);
}

export function testTimeout(usually: string): Option {
  return new Option('--test-timeout <time>', `the time limit for one build or test command (default: ${usually})`);
}

export function recheck(usually: number): Option {
  return new Option(
    '--recheck <n>',
    `how many more times a newly failing test is run, in case it is flaky (default: ${usually})`,
  );
}

export function allowHost(): Option {
  return repeatable('--allow-host <host>', 'let the agent reach this host through a proxy');
}

export function judgeCostLimit(): Option {
  return shared(
    'maxRunCost',
    'for a PRD task: pause when the judge model has cost this many US dollars (default: no limit)',
  );
}

export function formats(...others: string[]): Option {
  return new Option('--format <format>', 'the output format').choices(['text', ...others]).default('text');
}

export function repeatable(flags: string, description: string): Option {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return new Option(flags, `${description}; repeatable`).argParser(collect);
}

export function examples(...lines: string[]): string {
  return `\nExample${lines.length > 1 ? 's' : ''}:\n  ${lines.join('\n  ')}`;
}

/** For a command whose flags so far default to an earlier run's settings, and not to their usual values. */
export function withoutDefaults(command: Command): Command {
  for (const option of command.options) option.description = option.description.replace(/ \(default: .*\)$/, '');
  return command;
}

export function withSelectionOptions(command: Command): Command {
  return command
    .optionsGroup('Tasks:')
    .addOption(repeatable('--include <glob>', 'use only the tasks whose folder names match'))
    .addOption(repeatable('--exclude <glob>', 'skip the tasks whose folder names match'))
    .addOption(testTimeout("the task's"));
}

export function withSandboxOptions(command: Command): Command {
  return command
    .optionsGroup('Sandbox:')
    .option(
      '--sandbox <name>',
      'where commands run: docker, bubblewrap, local (no isolation), or auto (docker if there is an image, else bubblewrap) (default: auto)',
    )
    .option('--image <image>', 'run in this Docker image, such as node:22')
    .option('--platform <platform>', "the image's platform, such as linux/amd64")
    .option('--cpus <n>', 'the CPU limit of each container')
    .option('--memory <size>', 'the memory limit of each container, such as 4g')
    .option('--processes <n>', 'the most processes in each container');
}

/** What of the host is let into the sandbox, for the agent or whatever else runs there. */
export function withHostOptions(command: Command, guest: string): Command {
  return command
    .addOption(repeatable('--mount <path>', `let ${guest} read this file or folder of your machine`))
    .addOption(repeatable('--env <name[=value]>', `pass an environment variable to ${guest}`));
}

/** How a task's hidden tests are run and read. */
export function withTesterOptions(command: Command): Command {
  return command
    .optionsGroup('Hidden tests:')
    .option(
      '--tester-network <mode>',
      'what the tests can reach: none, or open if they install their dependencies (default: none)',
    )
    .addOption(repeatable('--tester-allow-host <host>', 'let the tests reach this host through a proxy'))
    .addOption(
      repeatable('--pass-reward <key=min>', "for a task in Harbor's format: the lowest reward that counts as a pass"),
    );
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
    .option(
      '--loop <loop>',
      'how rounds follow each other: single (one round), ralph (a new session in each round), goal (one session that continues) or dynamic (parallel agents, one for each unit) (default: ralph)',
    )
    .option('--workers <n>', 'with --loop dynamic: how many agents work at a time (default: 4)')
    .option(
      '--route <by>',
      "with --loop dynamic: order the units by plan (the agent's own plan) or dag (the task's dependency graph) (default: plan)",
    )
    .option('--ratchet', 'undo a round that ends with a regression')
    .option(
      '--feedback <list>',
      'what the agent is told between rounds, separated by commas: status, compile, lint, tests-partial, tests, novice, expert (default: none)',
    )
    .option('--feedback-model <model>', 'the model that writes novice and expert feedback');
}

export function withBudgetOptions(command: Command, agentTime?: string): Command {
  return command
    .optionsGroup('Time and cost limits:')
    .addOption(shared('agentTime', agentTime))
    .option('--round-time <time>', "the agent's time for one round (default: all that is left)")
    .option('--max-trial-tokens <n>', 'stop a trial after this many input and output tokens (default: no limit)')
    .option('--max-trial-steps <n>', 'stop a trial after this many model calls (default: no limit)')
    .addOption(shared('maxTrialCost'))
    .addOption(shared('maxRunCost'))
    .option('--max-wait <time>', "pause the run if the model's provider keeps a call waiting this long (default: 6h)")
    .addOption(shared('prices'));
}

export function withAgentSandboxOptions(command: Command): Command {
  withSandboxOptions(command).addOption(shared('network')).addOption(allowHost());
  return withHostOptions(command, 'the agent');
}

/** For the commands that test a repository's commits. */
export function withHistoryOptions(command: Command): Command {
  command
    .optionsGroup('Commits:')
    .option('--range <a..b>', 'use the commits after A, up to B (default: the last 100 commits)')
    .option('--since <time>', 'use the commits since a date, or of the last 12h or 3d');
  return withTestOptions(command);
}

export function withTestOptions(command: Command): Command {
  command
    .optionsGroup('Tests:')
    .option('--test <command>', "the test command (default: recognised from the project's files)")
    .addOption(repeatable('--test-files <glob>', 'the files that are tests, if not in the usual places'))
    .option(
      '--setup <command>',
      "the command that installs dependencies, or `none`; it runs again when a file such as package.json changes (default: recognised from the project's files)",
    )
    .option(
      '--build <command>',
      "the command that runs before the tests, or `none` (default: recognised from the project's files)",
    )
    .option(
      '--results <format>',
      "the format of the tests' output: auto, junit, tap, pytest, go, cargo or exit-code (default: auto)",
    )
    .addOption(repeatable('--reports <glob>', 'JUnit XML files that the tests write'))
    .addOption(testTimeout('10m'))
    .addOption(shared('concurrency', 'how many test runs go on at a time (default: one for each CPU, 8 at most)'))
    .option('--no-cache', 'ignore the test results that earlier runs have cached');
  withSandboxOptions(command).addOption(
    repeatable('--service <name=image>', 'start a container that the tests need, such as db=postgres:16'),
  );
  return withHostOptions(command, 'the tests').optionsGroup('Options:').addOption(shared('config'));
}

/** For the commands that report lost behaviour. */
export function withGateOptions(command: Command): Command {
  return command
    .optionsGroup('Findings:')
    .addOption(recheck(2))
    .option(
      '--fail-on <kinds>',
      'the kinds of finding that make the exit code 1, separated by commas: broke, dropped, rewritten, never-passed, unbuilt, weakened, or none (default: all but weakened)',
    )
    .option(
      '--accept <file>',
      "the accept file, a YAML list of findings that are intended (default: the repository's .pawl-accept.yaml)",
    )
    .option('--write-accept <file>', 'add every finding that is not yet repaired to this accept file')
    .option('--markdown <file>', 'write the findings as Markdown, for a pull request')
    .optionsGroup('Options:')
    .option('--dry-run', 'print the setup, commands and test files, and run nothing');
}
