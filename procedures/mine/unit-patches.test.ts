import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { fromText, toText } from '../../store/names.js';
import { linesOf } from '../task-making/lines.js';
import { Edges } from './edges.js';
import { UnitPatches } from './unit-patches.js';

const codeOf = (files) =>
  new Map(
    Object.entries(files).map(([path, file]) => [fromText(path), file.mode ? file : { mode: '100644', content: file }]),
  );

function splitHistory(...files) {
  const states = files.map(codeOf);
  const patches = new UnitPatches(states);
  const units = [...states.keys()].slice(0, -1);
  const edges = new Edges(units.length);
  const link = ({ from, to, path }) => edges.add({ from, to, evidence: { kind: 'overlap', file: path } });
  patches.overlaps.forEach(link);
  for (const unit of units) patches.ambiguities(unit, edges).forEach(link);
  const needs = units.map((unit) => edges.needsOf(unit).sort());
  const applied = async (order) =>
    withGit(states[0], await Promise.all(order.map((unit) => patches.patchOf(unit, edges))));
  return { states, patches, needs, applied };
}

function withGit(base, patches) {
  const root = scratch();
  const work = join(root, 'work');
  mkdirSync(work);
  for (const [path, { mode, content }] of base) {
    const file = join(work, toText(path));
    mkdirSync(dirname(file), { recursive: true });
    if (mode === '120000') symlinkSync(content, file);
    else writeFileSync(file, content, 'latin1');
    if (mode === '100755') chmodSync(file, 0o755);
  }
  const names = patches
    .filter(Boolean)
    .map((patch, at) => (writeFileSync(join(root, `${at}`), patch, 'latin1'), `../${at}`));
  const env = { PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: root };
  if (names.length > 0)
    execFileSync('git', ['apply', '--whitespace=nowarn', ...names], { cwd: work, env, stdio: 'pipe' });
  const entries = readdirSync(work, { recursive: true }).flatMap((path) => {
    const [file, stats] = [join(work, path), lstatSync(join(work, path))];
    if (stats.isDirectory()) return [];
    if (stats.isSymbolicLink()) return [[path, { mode: '120000', content: readlinkSync(file) }]];
    return [[path, { mode: stats.mode & 0o100 ? '100755' : '100644', content: readFileSync(file, 'latin1') }]];
  });
  return codeOf(Object.fromEntries(entries));
}

test('edits with one untouched line between them need no edge, and apply in either order', async () => {
  const { needs, applied, states } = splitHistory(
    { f: 'a\r\nb\r\nc' },
    { f: '0\r\na\r\nb\r\nc' },
    { f: '0\r\na\r\nB\r\nc' },
  );
  expect(needs).toEqual([[], []]);
  expect(await applied([0, 1])).toEqual(states[2]);
  expect(await applied([1, 0])).toEqual(states[2]);
});

test('an edit needs the unit whose lines it changes or adjoins', () => {
  const { needs } = splitHistory(
    { f: 'a\nb\nc\n' },
    { f: 'a\nb\nc\nd\n' },
    { f: 'A\nb\nc\nd\n' },
    { f: 'A\nb\nc\nd\ne\n' },
  );
  expect(needs).toEqual([[], [], [0]]);
});

test('binary files, links, modes, renames, empty files and odd names survive', async () => {
  const binary = Array.from({ length: 700 }, (_, at) => String.fromCharCode((at * at) % 251)).join('');
  const { states, applied, needs } = splitHistory(
    { 'a b.png': '\0old', run: 'x\n', old: 'kept\n', place: 'file\n', link: 'text\n', 'é"\\.txt': 'a\n' },
    {
      'a b.png': binary,
      run: { mode: '100755', content: 'x\n' },
      old: 'kept\n',
      link: { mode: '120000', content: 'run' },
      'é"\\.txt': 'b\n',
    },
    {
      run: { mode: '100755', content: 'y\n' },
      'new/name': 'kept\n',
      'place/empty one': '',
      link: { mode: '120000', content: 'new/name' },
    },
  );
  expect(needs).toEqual([[], [0]]);
  expect(await applied([0])).toEqual(states[1]);
  expect(await applied([0, 1])).toEqual(states[2]);
});

test('new files keep their bytes, whatever their names and attributes say', async () => {
  const { states, applied } = splitHistory(
    { 'folder/file': 'x' },
    {
      folder: 'a\r\nb',
      '.gitignore': '*\n',
      '.gitattributes': '* diff=odd\n',
      '"\n-x': '\xff\n',
      late: `${'a\n'.repeat(5000)}\0b\n`,
    },
  );
  expect(await applied([0])).toEqual(states[1]);
});

test('git gives the predicted files for any topological order of any history, however much its lines repeat', async () => {
  const line = fc.constantFrom('}\n', '}\n', '\n', 'a\r\n', 'b\n', 'c\n', '\xff\n', '-- d\n');
  const edit = fc.record({
    at: fc.nat(30),
    cut: fc.nat(2),
    put: fc.array(line, { maxLength: 3 }),
    chop: fc.nat(9),
    rank: fc.nat(),
  });
  const start = fc.array(line, { maxLength: 30, size: 'max' });
  const property = fc.asyncProperty(start, fc.array(edit, { minLength: 3, maxLength: 6 }), async (lines, edits) => {
    const contents = [lines.join('')];
    for (const { at, cut, put, chop } of edits) {
      const content = linesOf(contents.at(-1))
        .toSpliced(at, cut, ...put)
        .join('');
      contents.push(chop === 5 ? content.slice(0, -1) : content);
    }
    const { needs, applied, patches, states } = splitHistory(...contents.map((f) => ({ f })));
    const ranked = [...edits.keys()].sort((a, b) => edits[a].rank - edits[b].rank);
    const order = [];
    while (order.length < edits.length) {
      order.push(ranked.find((unit) => !order.includes(unit) && needs[unit].every((need) => order.includes(need))));
    }
    expect(await applied(order)).toEqual(states.at(-1));
    expect(await applied(order.slice(0, 2))).toEqual(patches.codeWith(new Set(order.slice(0, 2))));
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
