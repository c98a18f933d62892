import { Command } from 'commander';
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
import { DESCRIPTION, VERSION } from '../engine/version.js';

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
  'Work on a project or a plan:': [
    auditCommand,
    guardCommand,
    implementCommand,
    planCommand,
    judgeCommand,
    tuneCommand,
  ],
};

export function createProgram(): Command {
  const program = new Command('pawl').description(DESCRIPTION).version(VERSION).exitOverride();
  program.configureHelp({ subcommandTerm: (command) => command.name() });
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const define of commands)
      define(program).option('--json', 'print one JSON document, and nothing else, on standard output');
  }
  program.commandsGroup('Start here:').helpCommand('help [command]', "show a command's flags, and an example");
  const jobs = [
    'pawl run my-task --agent claude-code --model MODEL',
    'pawl audit . --since yesterday',
    'pawl plan tasks.md --against my-task',
  ];
  return program.addHelpText('after', examples(...jobs));
}
