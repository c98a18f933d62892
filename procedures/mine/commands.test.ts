import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactly, nameTest } from '../../checks/name-globs.js';
import { scratch, writeFiles } from '../../e2e/scratch.js';
import { setupFor, TestPlan } from './commands.js';

const leaves = (files) =>
  new Map(Object.entries(files).map(([path, blob]) => [path, { kind: 'file', mode: 0o644, mtime: 0, blob }]));
const sh = (command, cwd) => execFileSync('sh', ['-c', command], { cwd, encoding: 'utf8' });
const install = (folder, { stored, scripts }) =>
  writeFiles(folder, Object.fromEntries([...scripts, ...[...stored].map(([path, { blob }]) => [path, blob])]));

test("setup sees the last commit's manifests, and leaves the base's and nothing else", () => {
  const [base, last] = [
    { 'package.json': 'old' },
    { 'package.json': 'new', 'package-lock.json': 'lock', 'a.js': 'gold' },
  ];
  const { command, swaps } = setupFor({ setup: 'cat * # all' }, leaves(base), leaves(last));
  const folder = install(scratch(base), swaps);
  expect(sh(`${command} && cat *`, folder)).toBe('locknewold');
  expect(readdirSync(folder)).toEqual(['package.json']);
});

test('each command builds and runs with its own test files, whatever ran before', () => {
  const [base, early, last] = [{ 't/gone': '0' }, { "t/it's": '1' }, { "t/it's": '2', 't/z': '3' }];
  const plan = new TestPlan(
    { build: 'cat t/* >built' },
    { base: leaves(base), last: leaves(last), used: [early, last].map(leaves) },
  );
  const commands = [last, early, last].map((version) => plan.commandFor('cat built', leaves(version)));
  const folder = install(scratch({ ...base, ...last }), plan.swaps);
  expect(commands.map((command) => sh(command, folder))).toEqual(['23', '1', '23']);
  expect(plan.build).toBeNull();
});

test('where the last test files serve every unit, the commands are as given', () => {
  const last = leaves({ a: '2' });
  const plan = new TestPlan({ build: 'make' }, { base: leaves({ a: '1' }), last, used: [last] });
  expect([plan.build, plan.commandFor('check', last), plan.swaps.scripts.size]).toEqual(['make', 'check', 0]);
});

test('a glob made from a name matches that name alone', () => {
  const name = fc.string({ unit: fc.constantFrom('*', '?', '\\', '!', '/', 'a'), minLength: 1, maxLength: 4 });
  const property = fc.property(name, name, (one, other) => {
    expect([one, other].map(nameTest([exactly(one)]))).toEqual([true, one === other]);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
