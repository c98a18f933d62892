import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../dags/input-error.js';
import { scratch } from '../e2e/scratch.js';
import { findTaskFolders, loadTask } from './load.js';
import { FORMATS } from '../engine/formats.js';

const UNITS = 'test: run\nunits:\n  lexer:\n    requirement: Lex.\n';
const MINIMAL = `instruction: Build it.\n${UNITS}`;

async function expectInputError(promise: Promise<unknown>, message: string | RegExp) {
  await expect(promise).rejects.toThrow(InputError);
  await expect(promise).rejects.toThrow(message);
}

describe('loadTask', () => {
  test('fills in the defaults', async () => {
    const folder = scratch({ 'pawl.yaml': MINIMAL });
    expect(await loadTask(relative('.', folder), FORMATS)).toEqual({
      id: basename(folder),
      folder,
      lockFile: join(folder, 'pawl.lock.json'),
      instruction: 'Build it.',
      category: null,
      tags: [],
      setup: null,
      build: null,
      suite: null,
      results: 'auto',
      reports: [],
      testTimeoutMs: 600_000,
      agentTimeMs: null,
      protect: [],
      ignore: [],
      units: [{ id: 'lexer', requirement: 'Lex.', needs: [], scope: [], tested: true, test: 'run', match: [] }],
      base: null,
      hidden: null,
      format: 'pawl',
      image: null,
      dockerfile: null,
      services: {},
      gold: new Map(),
    });
  });

  test('reads every key and folder', async () => {
    const folder = scratch({
      'pawl.yaml': `
        category: languages
        tags: [parsing, 2024]
        setup: npm ci
        build: npm run build
        lint: npm run lint
        suite: mvn test
        results: junit
        reports: target/*.xml
        testTimeout: 90s
        agentTime: 2h
        protect: [pom.xml]
        ignore: ["*.log"]
        units:
          lexer: {requirement: Lex., scope: src/lexer.js, match: [Lexer*]}`,
      'instruction.md': '# Calculator\n',
      'base/a': '',
      'hidden/b': '',
      'gold/lexer.diff': '',
      'gold/README.md': '',
      'gold/._lexer.diff': '',
    });
    expect(await loadTask(folder, FORMATS)).toMatchObject({
      instruction: '# Calculator\n',
      category: 'languages',
      tags: ['parsing', '2024'],
      setup: 'npm ci',
      build: 'npm run build',
      lint: 'npm run lint',
      suite: 'mvn test',
      results: 'junit',
      reports: ['target/*.xml'],
      testTimeoutMs: 90_000,
      agentTimeMs: 7_200_000,
      protect: ['pom.xml'],
      ignore: ['*.log'],
      units: [{ id: 'lexer', scope: ['src/lexer.js'], test: null, match: ['Lexer*'] }],
      base: join(folder, 'base'),
      hidden: join(folder, 'hidden'),
      gold: new Map([['lexer', join(folder, 'gold/lexer.diff')]]),
    });
  });

  test('reads a task as Windows saves it', async () => {
    const windows = (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const folder = scratch({
      'Pawl.YML': windows(`\nResults: TAP\n\n${UNITS}`),
      'Instruction.MD': windows('Build\nit.'),
      'Base/a': '',
      'GOLD/Lexer.DIFF': '',
    });
    expect(await loadTask(folder, FORMATS)).toMatchObject({
      instruction: 'Build\nit.',
      results: 'tap',
      base: join(folder, 'Base'),
      gold: new Map([['lexer', join(folder, 'GOLD/Lexer.DIFF')]]),
    });
  });

  test.each<[Record<string, string>, string | RegExp]>([
    [{ 'pawl.yaml': UNITS }, 'pawl.yaml:1:1: instruction: missing'],
    [{ 'pawl.yaml': UNITS, 'instruction.md': '\n' }, 'instruction.md: the file is empty'],
    [{ 'instruction.md': 'Also this.' }, 'the instruction is both here and in'],
    [{ 'pawl.yml': MINIMAL }, 'both pawl.yaml and pawl.yml'],
    [{ 'pawl.yaml': `${MINIMAL}testTimeout: 0` }, 'pawl.yaml:6:1: testTimeout: a time limit must be above 0'],
    [{ 'pawl.yaml': `${MINIMAL}    need: []` }, 'pawl.yaml:6:5: units.lexer.need: unknown key. Did you mean "needs"?'],
    [{ base: 'a file' }, 'base: not a regular folder'],
    [{ 'gold/lexr.diff': '' }, /gold\/lexr.diff: .* Did you mean "lexer.diff"/],
    [{ 'gold/lexer.patch': '' }, /gold\/lexer.patch: .* Did you mean "lexer.diff"/],
  ])('refuses bad task %#', async (files, message) => {
    await expectInputError(loadTask(scratch({ 'pawl.yaml': MINIMAL, ...files }), FORMATS), message);
  });

  test('refuses a folder with no task', async () => {
    await expectInputError(loadTask(scratch(), FORMATS), 'there is no pawl.yaml');
  });

  test('refuses a named pipe for a patch', async () => {
    const folder = scratch({ 'pawl.yaml': MINIMAL, 'gold/README.md': '' });
    execFileSync('mkfifo', [join(folder, 'gold/lexer.diff')]);
    await expectInputError(loadTask(folder, FORMATS), 'lexer.diff: not a regular file');
  });

  test.each([
    ['base', '../task-other', 'inside the task folder'],
    ['hidden', '../task-other', 'inside the task folder'],
    ['gold', '../task-other', 'inside the task folder'],
    ['gold/lexer.diff', '../../task-other/file', 'inside the task folder'],
    ['instruction.md', '../task-other/file', 'inside the task folder'],
    ['base', '.', 'inside the task folder'],
    ['base', 'absent', 'no such file or folder'],
    ['base', 'base', 'go round in a circle'],
  ])('refuses a link from %s to %s', async (link, target, message) => {
    const folder = join(scratch({ 'task/pawl.yaml': MINIMAL, 'task-other/file': 'text' }), 'task');
    mkdirSync(dirname(join(folder, link)), { recursive: true });
    symlinkSync(target, join(folder, link));
    await expectInputError(loadTask(folder, FORMATS), message);
  });

  test('follows a link inside the task, unless it shows the agent the hidden files', async () => {
    const folder = scratch({ 'pawl.yaml': MINIMAL, 'project/tests/a': '' });
    symlinkSync('project', join(folder, 'base'));
    expect((await loadTask(folder, FORMATS)).base).toBe(join(folder, 'project'));
    symlinkSync('project/tests', join(folder, 'hidden'));
    await expectInputError(loadTask(folder, FORMATS), 'which the agent must not see');
  });
});

describe('findTaskFolders', () => {
  test('lists a folder of tasks in order, without drafts or other files', async () => {
    const files = ['b/pawl.yaml', 'a/Pawl.yml', '_draft/pawl.yaml', '.old/pawl.yaml', 'notes/a.md', 'README.md'];
    const root = scratch(Object.fromEntries(files.map((path) => [path, ''])));
    expect(await findTaskFolders([root], FORMATS)).toEqual([join(root, 'a'), join(root, 'b')]);
  });

  test('counts a task once, however it is named', async () => {
    const root = scratch({ 'a/pawl.yaml': '', 'a/base/pawl.yaml': '' });
    symlinkSync('a', join(root, 'link'));
    const paths = [join(root, 'a/pawl.yaml'), `${root}/a/`, relative('.', join(root, 'a')), root];
    expect(await findTaskFolders(paths, FORMATS)).toEqual([join(root, 'a')]);
  });

  test.each([
    [['absent'], 'absent: no such file or folder'],
    [['notes'], 'notes: no task here'],
    [['notes/a.md'], 'a.md: not a task'],
    [['x', 'y'], 'two tasks have the id "Calc"'],
  ])('refuses %j', async (paths, message) => {
    const root = scratch({ 'x/calc/pawl.yaml': '', 'y/Calc/pawl.yaml': '', 'notes/a.md': '' });
    await expectInputError(
      findTaskFolders(
        paths.map((path) => join(root, path)),
        FORMATS,
      ),
      message,
    );
  });
});
