import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { InputError } from '../dags/input-error.js';
import { auditCommand } from './commands/audit.js';
import { cancelCommand } from './commands/cancel.js';
import { checkCommand } from './commands/check.js';
import { checkoutCommand } from './commands/checkout.js';
import { compareCommand } from './commands/compare.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { exportCommand } from './commands/export.js';
import { graphCommand } from './commands/graph.js';
import { importCommand } from './commands/import.js';
import { initCommand } from './commands/init.js';
import { judgeCommand } from './commands/judge.js';
import { mineCommand } from './commands/mine.js';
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
import { EXIT, Stopped } from './exit.js';
import { inPackage } from './paths.js';
import { printJson } from './terminal/print.js';
import { printable } from './terminal/text.js';

// A command's file imports its machinery only when it runs, so that `--help` answers at once.
const commands = [
  runCommand,
  resumeCommand,
  statusCommand,
  cancelCommand,
  scoreCommand,
  compareCommand,
  reportCommand,
  viewCommand,
  planCommand,
  graphCommand,
  regradeCommand,
  checkoutCommand,
  importCommand,
  auditCommand,
  mineCommand,
  judgeCommand,
  tuneCommand,
  exportCommand,
  initCommand,
  checkCommand,
  workerCommand,
  doctorCommand,
  demoCommand,
];

const { version, description } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8')) as Record<string, string>;
const program = new Command('pawl').description(description!).version(version!).exitOverride();
for (const define of commands) {
  define(program).option('--json', 'print one JSON document, and nothing else, on standard output');
}

// A reader such as `head` may close the pipe early, which must not stop a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error as Error);
}

function report(error: Error): number {
  const printedByCommander = error instanceof CommanderError;
  if (printedByCommander && error.exitCode === 0) return EXIT.ok;
  if (!printedByCommander) console.error(`pawl: ${printable(process.env.PAWL_DEBUG ? error.stack! : error.message)}`);
  if (process.argv.includes('--json')) printJson({ format: 1, error: error.message });
  if (error instanceof Stopped) return error.exitCode;
  return printedByCommander || error instanceof InputError ? EXIT.badInput : EXIT.infrastructure;
}
