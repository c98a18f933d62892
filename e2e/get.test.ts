import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, needsBubblewrap } from './needs.js';
import { inRepository, LOCAL, pawl, run } from './pawl.js';
import { archiveOf, startRegistry } from './registry.js';
import { scratch } from './scratch.js';

const listCore = async () =>
  JSON.parse((await pawl(['get', '--json'])).stdout).sets.find(({ name }) => name === 'core');

test('the manual lists each task of the core set as it is', async () => {
  const manual = readFileSync(inRepository('docs/tasks/carving.md'), 'utf8');
  for (const { id, source, domain, licence, units, layers, width } of (await listCore()).tasks)
    expect(manual).toContain(`| ${[id, `\`${source}\``, domain, licence, units, layers, width].join(' | ')} |`);
});

test('the core set has at least 12 tasks and 500 units, as many as the README says', async () => {
  const { tasks, units } = await listCore();
  expect([tasks.length >= 12, units >= 500]).toEqual([true, true]);
  expect(readFileSync(inRepository('README.md'), 'utf8')).toContain(`has ${tasks.length} tasks and ${units} units`);
});

test.for([
  [['get', 'cor'], /no set .cor.*core/],
  [['get', '--out', 'tasks'], /no set is named/],
  [['get', 'core', '--out', '.'], /already holds something/],
])('pawl %j is refused', async ([args, message]) => {
  const cwd = scratch({ kept: '' });
  const { exitCode, stderr } = await pawl(args, { cwd });
  expect([exitCode, readdirSync(cwd)]).toEqual([2, ['kept']]);
  expect(stderr).toMatch(message);
});

test("a package's code is not run in a sandbox that isolates nothing", async () => {
  const registry = await startRegistry();
  registry.addToPypi('lib', 'lib-1.0.tar.gz', await archiveOf({ 'lib-1.0/lib.py': '' }));
  const out = join(scratch(), 'task');
  const { exitCode, stderr } = await pawl(['carve', 'pypi:lib==1.0', '--out', out, ...LOCAL], { env: registry.env });
  expect([exitCode, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toContain('it isolates nothing');
});

test('the core set builds from its registries, and gold resolves a task from PyPI', async (context) => {
  needsBubblewrap(context);
  needs(context, 'the package registries', 'npm view tape version && python3 -m pip index versions pytest');
  const cwd = scratch();
  const { exitCode, stderr } = await pawl(['get', 'core'], { cwd });
  expect(exitCode, stderr).toBe(0);
  expect(readdirSync(join(cwd, 'core')).sort()).toEqual((await listCore()).tasks.map(({ id }) => id).sort());
  // The manual's test does the same for a task from npm.
  expect((await run(join(cwd, 'core/affine'), ['--agent', 'oracle'])).trial.outcome).toBe('resolved');
}, 600_000);
