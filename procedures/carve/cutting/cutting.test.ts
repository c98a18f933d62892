import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratch, writeFiles } from '../../../e2e/scratch.js';
import { readSource } from '../languages/index.js';
import { render } from './cut-file.js';
import { wordsOf } from './cut.js';
import { goldPatches, unsafePieces } from './gold.js';
import { SkeletonCut } from './skeleton.js';
import { StubCut } from './stubs.js';

const cutOf = async (path, text) => new StubCut([await readSource(path, text)], () => true);

/** Makes each function a unit of its own, as if tests needed the `needed` ones and named only those. */
async function carve(path, text, needed) {
  const cut = await cutOf(path, text);
  const ids = new Set(cut.pieces.filter(({ name }) => !needed || needed.includes(name)).map(({ id }) => id));
  const helpers = new Set(needed ? cut.helpers(ids, new Set(needed.flatMap(wordsOf))).keys() : []);
  const unitOf = new Map([...ids, ...helpers].map((id) => [id, id]));
  const [file] = cut.files({ unitOf, helpers });
  return { file, names: cut.pieces.map(({ name }) => name), base: render(file, () => false) };
}

describe('Python', () => {
  test('keeps signatures, decorators and docstrings', async () => {
    const { base, names } = await carve(
      'a.py',
      'class Box:\n    @property\n    def size(self) -> int:\n        """How big."""\n        # Count.\n        return 1\n\n    def todo(self): ...\n\ndef short(x): return x\n',
    );
    expect(names).toEqual(['Box.size', 'short']);
    expect(base).toBe(
      'class Box:\n    @property\n    def size(self) -> int:\n        """How big."""\n        raise NotImplementedError("Not implemented: Box.size")\n\n    def todo(self): ...\n\ndef short(x):\n    raise NotImplementedError("Not implemented: short")\n',
    );
  });

  test('a signature loses its comments, and keeps a string that looks like one', async () => {
    const text = 'def paint(colour="#fff",  # white\n          mark="#"):  # fills\n    x = 1\n    #\n    return x\n';
    const [{ signature }] = (await cutOf('a.py', text)).pieces;
    expect(signature.trim().replace(/\s+/g, ' ')).toBe('def paint(colour="#fff", mark="#"):');
  });

  test('removes a private helper whole, unless a test or the base names it', async () => {
    const helper = (name) => `def ${name}():\n    return 1\n\n`;
    const text = `import os\n\n${['_own', '_tested', '_listed'].map(helper).join('')}def total():\n    return _own() + _tested() + _listed()\n\nALL = [_listed]\n`;
    const { base } = await carve('a.py', text, ['total', '_tested']);
    expect(base).not.toContain('_own');
    expect(base).toContain('Not implemented: _tested');
    expect(base).toContain(helper('_listed'));
  });

  test("leaves a module's __getattr__ alone, and carves a class's", async () => {
    const text = 'def __getattr__(name):\n    return 1\nclass A:\n    def __getattr__(self, name):\n        return 1\n';
    expect((await carve('a.py', text)).names).toEqual(['A.__getattr__']);
  });

  test('a signature loses its comments, and keeps a # in a default', async () => {
    const { pieces } = await cutOf('a.py', 'def join(\n  sep=" # ",  # Doubled below.\n):\n    return sep * 2\n');
    expect(pieces[0].signature.replace(/\s+/g, ' ')).toBe('def join( sep=" # ", ): ');
  });

  test('tells the lines that run at import from those that run in a call', async () => {
    const cut = await cutOf('a.py', 'def make():\n    return 1\nONE = make()\n');
    expect([2, 3].map((line) => cut.runsAtImport('a.py', line, cut.pieces[0]))).toEqual([false, true]);
  });
});

describe('JavaScript and TypeScript', () => {
  test('names functions as their callers do', async () => {
    const text = `export const twice = (n: number): number => n * 2;
export default function () { return 1; }
class Queue { push(item) { this.items.push(item); } }
Queue.prototype.pop = function () { return this.items.pop(); };
module.exports.tools = { peek() { return 0; } };
[1].forEach((n) => console.log(n));
`;
    const { names, base } = await carve('src/queue/index.ts', text);
    expect(names).toEqual(['twice', 'queue', 'Queue.push', 'Queue.pop', 'tools.peek']);
    expect(base).toContain('twice = (n: number): number => {\n  throw new Error("Not implemented: twice");\n};');
    expect(base).toContain('console.log(n)');
  });

  test('finds the functions inside a wrapper that is called at once', async () => {
    const { names } = await carve('a.js', '(function () {\n  function inner() { return 1; }\n})();\n');
    expect(names).toEqual(['inner']);
  });

  test('a signature holds no body of another function on its line', async () => {
    const { pieces } = await cutOf('a.js', 'const pair = { mix: (a) => a * 31, neg: (a) => -a };\n');
    expect(pieces[1].signature.trim()).toBe('neg: (a) =>');
  });

  test('leaves a function with a syntax error alone', async () => {
    const { names } = await carve('a.js', 'function bad() { return 1 +; }\nfunction good() { return 1; }\n');
    expect(names).toEqual(['good']);
  });
});

test('Go keeps the imports of removed code in use', async () => {
  const text =
    'package a\n\nimport "strings"\n\nfunc (w *Word) Loud() string {\n\treturn strings.ToUpper(w.text)\n}\n\nfunc init() { println() }\n';
  const { base, names } = await carve('a.go', text);
  expect(names).toEqual(['Word.Loud']);
  expect(base).toContain('var _ = strings.ToUpper\n');
  expect(base).toContain('\tpanic("Not implemented: Word.Loud")\n');
});

test.for([
  ['a.js', 'function a() {\n  one();\n  two();\n}\n'],
  ['a.js', 'function a() { return 1; }\n'],
  ['a.js', 'const a = () =>\n  1;\n'],
  ['a.py', 'def a(): return 1\n'],
  ['a.go', 'package a\nfunc A() int { return 1 }\n'],
])('a probe keeps every other line where it was, and its stub does not run at import: %j', async ([path, text]) => {
  const cut = await cutOf(path, `${text}\n`);
  const [piece] = cut.pieces;
  const lines = cut.without(piece).split('\n');
  expect(lines.length).toBe(text.split('\n').length + 1);
  expect(cut.runsAtImport(path, lines.findIndex((line) => line.includes('Not implemented')) + 1, piece)).toBe(false);
});

test('a skeleton is paired with its solution by function, and a new file is one piece', async () => {
  const start = 'def a():\n    pass\n\ndef b():\n    pass\n';
  const solved = 'def a():\n    return 1\n\ndef b():\n    return 2\n';
  const solution = new Map(Object.entries({ 'lab.py': solved, 'extra.py': 'X = 1\n' }));
  const cut = await SkeletonCut.between(new Map([['lab.py', start]]), solution, () => true);
  expect(cut.pieces.map(({ id }) => id)).toEqual(['lab.py::a', 'lab.py::b', 'extra.py::extra']);
  const [lab] = cut.files({ unitOf: new Map(cut.pieces.map(({ id }) => [id, id])), helpers: new Set() });
  expect([false, true].map((isBuilt) => render(lab, () => isBuilt))).toEqual([start, solved]);
});

test('a function that a skeleton lacks has a line of context between it and the one before', async () => {
  const [start, solved] = ['def a():\n    pass\n', 'def a():\n    return 1\ndef b():\n    return 2\n'];
  const cut = await SkeletonCut.between(new Map([['lab.py', start]]), new Map([['lab.py', solved]]), () => true);
  const [lab] = cut.files({ unitOf: new Map(cut.pieces.map(({ id }) => [id, id])), helpers: new Set() });
  expect([lab.slots.length, unsafePieces(lab).size]).toEqual([2, 0]);
});

test('git applies gold in any order, however alike and close the functions are', async () => {
  const folder = scratch();
  const shape = fc.record({ isHelper: fc.boolean(), gap: fc.nat(2) });
  const input = fc.tuple(fc.array(shape, { minLength: 2, maxLength: 6 }), fc.constantFrom('\n', '\r\n'), fc.gen());
  await fc.assert(
    fc.asyncProperty(input, async ([shapes, eol, gen]) => {
      const names = shapes.map(({ isHelper }, at) => (isHelper && at > 0 ? `_f${at}` : `f${at}`));
      const calls = names.map((name) => `${name}()`).join(' + ');
      const text = shapes.map(({ gap }, at) => `def ${names[at]}():\n    return ${calls}\n${'\n'.repeat(gap)}`);
      const needed = names.filter((name) => !name.startsWith('_'));
      const { file, base } = await carve('a.py', text.join('').replaceAll('\n', eol), needed);
      const patches = [...goldPatches([file]).values()];
      writeFiles(folder, { 'a.py': base });
      for (const input of gen(() => fc.shuffledSubarray(patches, { minLength: patches.length })))
        execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: folder, input });
      expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe(render(file, () => true));
    }),
    { seed: 17, numRuns: 60 },
  );
});
