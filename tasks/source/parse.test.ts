import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodesOfType, parse } from './parse.js';

const SAMPLES = [
  ['a.py', 'def f():\n  pass\n', 'function_definition'],
  ['a.mjs', 'function f() { return <b />; }', 'function_declaration'],
  ['a.ts', 'function f(a: A) { return <B>a; }', 'function_declaration'],
  ['a.tsx', 'function f(a: A) { return <b />; }', 'function_declaration'],
  ['a.go', 'func f() {}\n', 'function_declaration'],
  ['a.rs', 'fn f() {}', 'function_item'],
  ['A.java', 'class A {}', 'class_declaration'],
  ['a.c', 'int f(void) { return 0; }', 'function_definition'],
  ['A.CPP', 'template <class T> T f() { return {}; }', 'template_declaration'],
  ['a.cs', 'class A {}', 'class_declaration'],
  ['a.rb', 'def f\nend\n', 'method'],
  ['a.php', '<?php function f() {}', 'function_definition'],
  ['a.sh', 'f() { :; }\n', 'function_definition'],
];

test('each language is parsed, even when all the grammars load at once', async () => {
  const read = (root) => [root.hasError, root.lastNamedChild.type];
  const found = await Promise.all(SAMPLES.map(([path, text]) => parse(path, text, read)));
  expect(found).toEqual(SAMPLES.map(([, , type]) => [false, type]));
});

test.each(['notes.txt', 'Makefile', 'a.py/b', 'a.kt'])('%s has no grammar', async (path) => {
  expect(await parse(path, 'def f(): pass', () => 'parsed')).toBeNull();
});

test('positions are those of the text, after a byte-order mark, CRLF and wide characters', async () => {
  const text = '\uFEFF# é 😀\r\ndef f():\r\n  return 1\r\n';
  const slices = (root) =>
    nodesOfType(root, ['return_statement']).map((node) => text.slice(node.startIndex, node.endIndex));
  expect(await parse('a.py', text, slices)).toEqual(['return 1']);
});

test('any text gives a tree that lies within it', async () => {
  const path = fc.constantFrom(...SAMPLES.map(([path]) => path));
  const property = fc.asyncProperty(path, fc.string({ size: 'medium' }), async (path, text) => {
    expect(await parse(path, text, (root) => root.endIndex <= text.length)).toBe(true);
  });
  await fc.assert(property, { seed: 7 });
});
