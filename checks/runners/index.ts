import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { OUTPUT_LIMIT_MIB } from '../../sandbox/capture.js';
import { fileInside } from '../../store/confined.js';
import type { TaskSpec } from '../../tasks/task.js';
import { cargoRunner } from './cargo.js';
import { goRunner } from './go.js';
import { jestRunner } from './jest.js';
import { mochaRunner } from './mocha.js';
import { nodeRunner } from './node.js';
import { pytestRunner } from './pytest.js';
import { wrapperStart, type Runner } from './runner.js';
import { vitestRunner } from './vitest.js';

/** The folder in the exchange folder that holds the runners' scripts and reports. */
export const RUNNERS_FOLDER = 'runners';

const RUNNERS: Runner[] = [pytestRunner, nodeRunner, jestRunner, vitestRunner, mochaRunner, goRunner, cargoRunner];
/** GOFLAGS, PATH and Cargo's settings have no way to quote a path. */
const PLAIN_PATH = /^[\p{L}\p{N}_./@+-]+$/u;
/** Such a command counts on a runner's first or last lines, where the marks of a report would stand. */
const CUTS_OUTPUT = /\|\s*(?:head|tail)\b/;

/** Such a command, as in `$(dirname $(which node))/npm`, would find the wrapper's folder and not the program's. */
function looksBeside(command: string, program: string): boolean {
  const lookup = new RegExp(`\\b(?:which|command -v|type -[pP]) +${program}\\b`);
  return lookup.test(command) && /\b(?:dirname|readlink|realpath)\b/.test(command);
}

/**
 * Writes the runners' scripts to the exchange folder, which the sandbox shows at `inSandbox`. Gives the command with
 * the setup that makes them write reports. A task that has a report of its own gets its command back unchanged.
 */
export function askForReports(
  command: string,
  { results, reports }: Pick<TaskSpec, 'results' | 'reports'>,
  exchange: { onHost: string; inSandbox: string },
): string {
  const runners = RUNNERS.filter(({ format }) => results === 'auto' || results === format);
  const hasOwnReport = results === 'auto' && (reports.length > 0 || command.includes('PAWL_REPORT'));
  if (runners.length === 0 || hasOwnReport || CUTS_OUTPUT.test(command) || !PLAIN_PATH.test(exchange.inSandbox))
    return command;

  const folder = join(exchange.onHost, RUNNERS_FOLDER);
  const path = `${exchange.inSandbox}/${RUNNERS_FOLDER}`;
  const write = (name: string, text: string): void => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  };
  const setup: string[] = [];
  for (const runner of runners) {
    for (const [name, text] of Object.entries(runner.files)) write(name, text);
    for (const [program, script] of Object.entries(runner.wrappers)) {
      if (looksBeside(command, program)) continue;
      const bin = `${path}/bin/${program}`;
      write(`bin/${program}/${program}`, wrapperStart(program, bin) + script);
      setup.push(`if command -v ${program} 2>/dev/null >${bin}.path; then PATH=${bin}:$PATH; fi`);
    }
  }
  write('setup', setup.join('\n'));
  mkdirSync(join(folder, 'reports'));

  // On a file system that runs no programs, the setup is passed over and the output is read.
  const prepared = runners.reduce((text, runner) => runner.prepare?.(text) ?? text, command);
  return `if [ -x ${path}/setup ]; then export PAWL_RUNNERS=${path}; . ${path}/setup; fi; ${prepared}`;
}

/** The report that a mark in the output names; empty if the runner wrote none. */
export function runnerReport(exchange: string, id: string): string {
  const path = `${RUNNERS_FOLDER}/reports/${id}`;
  const file = fileInside(exchange, path);
  const isReadable = file && file.mode & 0o400 && file.size <= OUTPUT_LIMIT_MIB * 2 ** 20;
  return isReadable ? readFileSync(join(exchange, path), 'utf8') : '';
}
