import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definedIn, symbolLinks } from './symbols.js';

const used = (first, second, isExcluded = () => false) => {
  const codeOf = (files) =>
    new Map(Object.entries(files).map(([path, content]) => [path, { mode: '100644', content }]));
  return symbolLinks([{}, first, { ...first, ...second }].map(codeOf), isExcluded).map(
    ({ evidence }) => evidence.symbol,
  );
};

test.each([
  [{ 'shape.py': 'class Shape:\n  pass\n' }, { 'box.py': 'import shape\nclass Box(shape.Shape): pass\n' }, 'Shape'],
  [{ 'a.go': 'func Add(a int) {}\n' }, { 'b.go': 'func Sum() { Add(1) }\n' }, 'Add'],
  [{ 'lex/index.js': 'exports.split = 1\n' }, { 'b.js': "require('./lex').split()\n" }, 'split'],
  [{ 'src/num.rs': 'pub fn parse() {}\n' }, { 'src/lib.rs': 'use num::parse;\n' }, 'parse'],
  [{ 'a.ts': 'const LIMIT = 1;\n' }, { 'a.ts': 'const LIMIT = 1;\n\nrun(LIMIT);\n' }, 'LIMIT'],
])('%j is used by %j', (first, second, symbol) => {
  expect(used(first, second)).toEqual([symbol]);
  expect(used(first, second, () => true)).toEqual([]);
});

test.each([
  ['in a comment or a string', "import './lex.js'; // split\nsay('split');\n"],
  ['in a file that never names the module', 'text.split();\n'],
  ['that defines its own', "import './lex.js';\nfunction split() {}\n"],
])('a name %s is no use', (_, content) => {
  expect(used({ 'lex.js': 'export function split() {}\n' }, { 'b.js': content })).toEqual([]);
});

test('whatever the source, a defined name is one of its words', () => {
  const piece = fc.constantFrom(
    'def ',
    'class ',
    'const ',
    'func ',
    'name',
    'Other',
    '(',
    ')',
    '"',
    "'",
    '/*',
    '#',
    '\n',
    ' = ',
    '\\',
  );
  const property = fc.property(fc.array(piece, { size: 'medium' }), fc.constantFrom('a.py', 'a.js'), (pieces, path) => {
    for (const name of definedIn(path, pieces.join(''))) expect(pieces.join('').match(/[\w$]+/g)).toContain(name);
  });
  fc.assert(property, { seed: 7 });
});
