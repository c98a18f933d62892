import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shellWords } from '../../agents/shell.js';
import { readText } from '../../tasks/text-file.js';
import { SOLUTION_ENV, TESTS_ENV } from './spec.js';

/** What upstream installs for every problem's tests, less a second report that Pawl does not read. */
const TEST_PACKAGES = ['pytest', 'pytest-json-report', 'pytest-timeout', 'jsonschema', 'deepdiff'];

/**
 * Installs the tests' packages, and those that the reference solutions list. An agent has no network, so it gets the same
 * as they do. A later checkpoint's version of a package wins.
 */
export async function setupCommand(testDependencies: string[], solutions: string[]): Promise<string> {
  const lists = new Set<string>();
  for (const path of solutions.map((solution) => join(solution, 'requirements.txt')).filter(existsSync)) {
    const lines = (await readText(path)).split(/\r?\n/).map((line) => line.replace(/(^|\s)#.*/, '').trim());
    const list = shellWords(lines.filter(Boolean));
    lists.delete(list);
    if (list) lists.add(list);
  }
  const pip = `"${SOLUTION_ENV}/bin/python" -m pip --disable-pip-version-check --no-cache-dir`;
  return [
    'set -e',
    'python=python3.12; $python -V 2>/dev/null || { python=python3; $python -V; }',
    `$python -m venv "${SOLUTION_ENV}"`,
    `$python -m venv --without-pip "${TESTS_ENV}"`,
    `${pip} --python "${TESTS_ENV}/bin/python" install ${shellWords([...TEST_PACKAGES, ...testDependencies])}`,
    ...[...lists].map((list) => `${pip} install ${list}`),
  ].join('\n');
}
