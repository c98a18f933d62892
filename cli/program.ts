import type { Command } from 'commander';
import { auditCommand } from './commands/audit.js';
import { cancelCommand } from './commands/cancel.js';
import { carveCommand } from './commands/carve.js';
import { checkCommand } from './commands/check.js';
import { checkoutCommand } from './commands/checkout.js';
import { compareCommand } from './commands/compare.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { exportCommand } from './commands/export.js';
import { forkCommand } from './commands/fork.js';
import { getCommand } from './commands/get.js';
import { graphCommand } from './commands/graph.js';
import { guardCommand } from './commands/guard.js';
import { implementCommand } from './commands/implement.js';
import { importCommand } from './commands/import.js';
import { initCommand } from './commands/init.js';
import { judgeCommand } from './commands/judge.js';
import { mineCommand } from './commands/mine.js';
import { examples } from './commands/options.js';
import { planCommand } from './commands/plan.js';
import { regradeCommand } from './commands/regrade.js';
import { reportCommand } from './commands/report.js';
import { resumeCommand } from './commands/resume.js';
import { runCommand } from './commands/run.js';
import { scoreCommand } from './commands/score.js';
import { statusCommand } from './commands/status.js';
import { tuneCommand } from './commands/tune.js';
import { viewCommand } from './commands/view.js';
import { workerCommand } from './commands/worker.js';
import { PawlCommand } from './usage/command.js';
import { VERSION } from '../engine/version.js';

// A command's file imports its machinery only when it runs, so that `--help` answers at once.
const COMMANDS = {
  'Start here:': [demoCommand, doctorCommand],
  'Evaluate an agent:': [
    getCommand,
    runCommand,
    forkCommand,
    resumeCommand,
    statusCommand,
    cancelCommand,
    workerCommand,
  ],
  'Read the results:': [
    scoreCommand,
    compareCommand,
    reportCommand,
    viewCommand,
    checkoutCommand,
    regradeCommand,
    importCommand,
    exportCommand,
  ],
  'Make a task:': [initCommand, checkCommand, carveCommand, mineCommand, graphCommand],
  'Work on your own repository or plan:': [
    auditCommand,
    guardCommand,
    implementCommand,
    planCommand,
    judgeCommand,
    tuneCommand,
  ],
};

const DESCRIPTION =
  'Pawl shows whether a coding agent can sustain days of work. It runs the agent on a task, and tracks ' +
  'which tests start to pass and which break again. It can also find the tests that were broken or removed ' +
  'in your own repository.';

export function createProgram(): Command {
  const program = new PawlCommand('pawl')
    .description(DESCRIPTION)
    .version(VERSION, '-V, --version', "print Pawl's version")
    .helpOption('-h, --help', 'show this help')
    .configureOutput({ outputError: (text, write) => write(`pawl: ${text}`) })
    .exitOverride();
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const define of commands)
      define(program).optionsGroup('Options:').option('--json', 'print the result as one JSON document');
  }
  program
    .commandsGroup('Start here:')
    .helpCommand('help [command]', "Show a command's options and examples, as in `pawl help run`.");
  const jobs = [
    'pawl demo',
    'pawl run my-task --agent claude-code --model MODEL',
    'pawl audit . --since yesterday',
    'pawl plan tasks.md --against my-task',
  ];
  return program.addHelpText('after', examples(...jobs));
}
