import { expect, test } from 'vitest';
import { symbolEdges } from './symbols.js';

const used = async (first, second) => {
  const codeOf = (files) =>
    new Map(Object.entries(files).map(([path, content]) => [path, { mode: '100644', content }]));
  return (await symbolEdges([{}, first, { ...first, ...second }].map(codeOf))).map(({ evidence }) => evidence.symbol);
};

test.each([
  [{ 'shape.py': 'class Shape:\n  pass\n' }, { 'box.py': 'import shape\nclass Box(shape.Shape): pass\n' }, 'Shape'],
  [{ 'a.go': 'func Add(a int) {}\n' }, { 'b.go': 'func Sum() { Add(1) }\n' }, 'Add'],
  [{ 'lex/index.js': 'exports.split = 1\n' }, { 'b.js': "require('./lex').split()\n" }, 'split'],
  [{ 'src/num.rs': 'pub fn parse() {}\n' }, { 'src/lib.rs': 'use num::parse;\n' }, 'parse'],
  [{ 'a.ts': 'const LIMIT = 1;\n' }, { 'a.ts': 'const LIMIT = 1;\n\nrun(LIMIT);\n' }, 'LIMIT'],
])('%j is used by %j', async (first, second, symbol) => {
  expect(await used(first, second)).toEqual([symbol]);
});

test.each([
  ['in a comment or a string', "import './lex.js'; // split\nsay('split');\n"],
  ['in a file that never names the module', 'text.split();\n'],
  ['that defines its own', "import './lex.js';\nfunction split() {}\n"],
])('a name %s is no use', async (_, content) => {
  expect(await used({ 'lex.js': 'export function split() {}\n' }, { 'b.js': content })).toEqual([]);
});
