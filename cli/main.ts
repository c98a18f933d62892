import { CommanderError } from 'commander';
import { InputError } from '../engine/errors.js';
import { printable } from '../engine/text.js';
import { EXIT, Stopped } from './exit.js';
import { faultReply, isHookCall } from './guard/protocol.js';
import { createProgram } from './program.js';
import { printJson } from './terminal/print.js';

// A reader such as `head` may close the pipe early, which must not stop a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error as Error);
  // A worker that failed as it started may have left a thread, which would keep the process alive.
  setTimeout(() => process.exit(), 5000).unref();
}

function report(error: Error): number {
  const printedByCommander = error instanceof CommanderError;
  if (printedByCommander && error.exitCode === 0) return EXIT.ok;
  if (isHookCall(process.argv) && !process.stdin.isTTY) {
    printJson(faultReply(error));
    return EXIT.ok;
  }
  if (!printedByCommander) console.error(`pawl: ${printable(process.env.PAWL_DEBUG ? error.stack! : error.message)}`);
  if (process.argv.includes('--json')) printJson({ format: 1, error: error.message });
  if (error instanceof Stopped) return error.exitCode;
  return printedByCommander || error instanceof InputError ? EXIT.badInput : EXIT.infrastructure;
}
