// What the build promises its users, as lines of the form `what: value | value`.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readHistoryOptions } from '../dist/engine/options/history-options.js';
import { readRunOptions } from '../dist/engine/options/run-options.js';
import { createProgram } from '../dist/cli/program.js';
import { typeLines } from './surface-types.js';

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const SURFACE_FILE = inRepository('e2e/surface.txt');

export function recordedSurface() {
  return existsSync(SURFACE_FILE) ? readFileSync(SURFACE_FILE, 'utf8').split('\n').filter(Boolean) : [];
}

export async function builtSurface() {
  const values = Object.keys(await import('../dist/index.js')).map((name) => `export ${name}`);
  const types = typeLines(inRepository('dist/index.d.ts'));
  return [...commandLines(), ...(await keyLines()), ...routeLines(), ...values, ...types];
}

/** What these lines say and the others do not. A line that only gained a value has lost nothing. */
export function without(lines, others) {
  const facts = (line) => {
    const [what, values] = line.split(/: (.*)/);
    return values ? values.split(' | ').map((value) => `${what}: ${value}`) : [what];
  };
  const known = new Set(others.flatMap(facts));
  return lines.flatMap(facts).filter((fact) => !known.has(fact));
}

function commandLines() {
  return createProgram().commands.flatMap((command) => {
    const name = `command ${command.name()}`;
    const counts = ({ required, variadic }) => ['one', ...(required ? [] : ['none']), ...(variadic ? ['many'] : [])];
    const takes = ({ argChoices, required, mandatory, parseArg }) => [
      ...(argChoices ?? [required ? 'a value' : 'no value']),
      ...(parseArg && !argChoices ? ['repeated'] : []),
      ...(mandatory ? [] : ['left out']),
    ];
    return [
      name,
      ...command.registeredArguments.map((one, index) => `${name} argument ${index + 1}: ${counts(one).join(' | ')}`),
      ...command.options.map((option) => `${name} ${option.long}: ${takes(option).join(' | ')}`),
    ];
  });
}

/** A config file's keys are those that its reader offers in place of an unknown one. */
async function keyLines() {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-surface-'));
  const config = join(folder, 'config.yaml');
  const offered = async (file, read, yaml) => {
    writeFileSync(config, yaml);
    const { message } = await read({ config }).catch((error) => error);
    const [, keys] = /The keys here are: (.*)\./.exec(message);
    return keys.split(', ').map((key) => `key of ${file} ${key}`);
  };
  const { properties } = JSON.parse(readFileSync(inRepository('docs/pawl.schema.json'), 'utf8'));
  try {
    return [
      ...(await offered("a run's config", readRunOptions, 'qqqqqqqq: 1')),
      ...(await offered('a matrix', readRunOptions, 'matrix: {qqqqqqqq: 1}')),
      ...(await offered("a history's config", readHistoryOptions, 'qqqqqqqq: 1')),
      ...Object.keys(properties).map((key) => `key of a task ${key}`),
      ...Object.keys(properties.units.additionalProperties.properties).map((key) => `key of a unit ${key}`),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** releases.test.ts asks for each of them. */
function routeLines() {
  const server = readFileSync(inRepository('report/server.ts'), 'utf8');
  return [...server.matchAll(/pathname [!=]== '(.*?)'/g)].map(([, path]) => `route ${path}`);
}
