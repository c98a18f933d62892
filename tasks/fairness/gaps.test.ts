import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gapNotes } from './close-gaps.js';
import { findGaps, type TaskTexts } from './gaps.js';

type Files = Record<string, string>;

function taskOf(
  base: Files,
  solution: Files,
  hidden: Files,
  requirement = 'Improve it.',
  tests = ['test_a'],
): TaskTexts {
  const [before, after, tested] = [base, solution, hidden].map((files) => new Map(Object.entries(files)));
  const units = [{ id: 'one', requirement, tests, command: '', patch: '' }];
  return { instruction: '', base: before, solution: after, hidden: tested, units };
}

/** It also proves that the notes close every gap. */
async function gapsOf(task: TaskTexts): Promise<string[]> {
  const notes = await gapNotes(task);
  const units = task.units.map((unit) => ({ ...unit, requirement: unit.requirement + (notes.get(unit.id) ?? '') }));
  expect(await findGaps({ ...task, units })).toEqual([]);
  return (await findGaps(task)).map(({ value }) => value);
}

const BASE = { 'lib.py': '# We merge empty lists.\ndef other(a, default=1): pass\ndef half(n): return n // 2\n' };
const GOLD = {
  'lib.py': `def other(a, default=1): pass
def half(n, default=None, **more):
    """A docstring with three words."""
    total = more.get("round_up")
    if n < 0: raise ValueError(f"{n} must not be " "below {0}".format(abs(n)))
    if n == []: raise ValueError("the list is empty")
    msg = "halving is unsupported"
    half.__name__ = None
    return n // 2
def _by_step(n, step): return round(n / step) * step
def merge(a, key=None): return a
LIMIT = 41 + 1
class Box:
    def __init__(self, size_hint): self.filled_to = 0
`,
  'extra.py': '',
};

test.each([
  ['from lib import _by_step as step', ['_by_step']],
  ['lib._by_step(1, 2)', ['_by_step']],
  ['mock.patch("lib._by_step")', ['_by_step']],
  ['merge = lib.merge([])', ['merge']],
  ['import extra', ['extra']],
  ['lib.half(1, default=2)', ['default']],
  ['lib.half(1, round_up=True)', ['round_up']],
  ['lib.Box(size_hint=lib.LIMIT).filled_to', ['Box', 'size_hint', 'LIMIT', 'filled_to']],
  ['with pytest.raises(ValueError, match=r"-\\d+ must\\snot be"): pass', ['{n} must not be below {0}']],
  ['with pytest.raises(ValueError, match="empty"): pass', ['the list is empty']],
  ['assert str(e.value) == "-1 must not be below 1"', ['{n} must not be below {0}']],
  ['with pytest.raises(ValueError, match="unsupported"): pass', ['halving is unsupported']],
  ['lib.half.__name__', []],
  ['total = merge = LIMIT = 3; print(total, merge, LIMIT)', []],
  ['sorted([], key=len); lib.other(1, default=2)', []],
  ['assert lib.half(4) == "two", "the list is empty"', []],
  ['assert x == "A docstring with three words."', []],
])('Python: %s', async (line, gaps) => {
  const hidden = { 'test_lib.py': `import lib, pytest\ndef test_a():\n    ${line}\ndef test_b(): lib.Box\n` };
  expect(await gapsOf(taskOf(BASE, GOLD, hidden))).toEqual(gaps);
});

const SCRIPT = `export const _pad = (text, { padWith }) => { throw new Error('cannot pad ' + text.trim() + ' twice'); };
export function equal(a, options) { return options.ignoreCase || options.mode === 'loosely' ? { sameKind: a.length } : \`<Pair \${a}>\`; }`;

test.each([
  ["const { _pad: pad } = require('../lib.js')", ['_pad']],
  ['lib._pad("", { padWith: 1, unread: 2 })', ['_pad', 'padWith']],
  ["run({ ignoreCase: true, mode: 'loosely' }).sameKind", ['ignoreCase', 'mode', 'loosely', 'sameKind']],
  ['assert.throws(run, /cannot pad \\w+/)', ['cannot pad {…} twice']],
  ["assert.equal(run(), '<Pair 1>')", ['<Pair {a}>']],
  ["const equal = [].length; assert.equal(equal, 'walk loosely on', 'cannot pad')", []],
])('JavaScript: %s', async (line, gaps) => {
  const text = `import assert from 'node:assert'; import * as lib from '../lib.js'; it('cannot pad', () => { ${line} });`;
  const task = taskOf({ 'lib.js': '' }, { 'lib.js': SCRIPT }, { 'test/a.js': text }, '', ['cannot pad']);
  expect(await gapsOf(task)).toEqual(gaps);
});

test('Go: a private function, a field and an error', async () => {
  const gold =
    'package a\ntype opts struct { maxDepth int }\nfunc walk(o opts) error { got := 1; return fmt.Errorf("too deep at %d", got) }';
  const text =
    'package a\nfunc TestA(t *testing.T) { got := walk(opts{maxDepth: 1}); if got.Error() != "too deep at 1" { t.Fatal(got) } }';
  const task = taskOf({}, { 'a.go': gold }, { 'a_test.go': text }, '', ['TestA']);
  expect(await gapsOf(task)).toEqual(['walk', 'opts', 'maxDepth', 'too deep at %d']);
});

test('what a requirement or the base says is no gap', async () => {
  const hidden = { 'test_lib.py': 'import lib\ndef test_a(): lib._by_step(lib.half(1, default=2))' };
  expect(await gapsOf(taskOf({ ...BASE, README: 'See _by_step.' }, GOLD, hidden, 'half takes a default.'))).toEqual([]);
});

test('a note gives signatures and no code, to the unit whose gold has them', async () => {
  const task = taskOf(BASE, GOLD, { 'test_lib.py': 'from lib import _by_step, LIMIT\ndef test_a(): pass' });
  const author = { id: 'author', requirement: '', tests: [], command: '', patch: '+LIMIT = 41 + 1\n' };
  const notes = await gapNotes({ ...task, units: [...task.units, author] });
  expect([...notes].map(([id, note]) => [id, note.split('\n').at(-1)])).toEqual([
    ['one', '- the name `_by_step`, in `lib.py`, imported from `lib`: `def _by_step(n, step)`'],
    ['author', '- the name `LIMIT`, in `lib.py`, imported from `lib`'],
  ]);
});

test('the notes close the gaps of any mix of code', async () => {
  const code = fc.shuffledSubarray(`${GOLD['lib.py']}\n${SCRIPT}`.split(/(?<=[\n;(])/)).map((parts) => parts.join(''));
  const property = fc.asyncProperty(fc.constantFrom('py', 'ts', 'go', 'rb'), code, code, async (type, gold, tests) => {
    await gapsOf(taskOf({}, { [`lib.${type}`]: gold }, { [`check.${type}`]: tests }));
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});

test('a parameter in the base does not show a method of the same name', async () => {
  const start = 'exports.stop = (abort, done) => {};\nexports.drain = () => {';
  const base = { 'lib.js': `${start}};` };
  const gold = { 'lib.js': `${start} const sink = {}; sink.abort = function (error) {}; return sink; };` };
  const hidden = { 'lib.test.js': "test('a', () => { const sink = require('./lib').drain(); sink.abort(); });" };
  expect(await gapsOf(taskOf(base, gold, hidden, 'Write drain.', ['a']))).toEqual(['abort']);
});
