import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definedIn } from './definitions.js';

test.each([
  [
    'a.py',
    'TOP = 1\nclass Box:\n  size = 2\n  def __init__(self): pass\n  def area(self):\n    local = 1\n',
    'TOP Box area',
  ],
  [
    'a.js',
    "const dep = require('dep');\nexport const one = 1, two = 2;\nfunction* walk() { let local; }",
    'one two walk',
  ],
  ['a.cjs', 'module.exports.run = 1;\nBox.prototype.area = 2;\nother.size = 3;\nsay(`class Quoted`);', 'run area'],
  [
    'a.ts',
    "import { type Used } from 'x';\ntype Alias = 1;\ninterface Shape {}\nenum Kind { First }",
    'Alias Shape Kind',
  ],
  ['a.go', 'package p\nconst Max = 1\ntype Box struct{}\nfunc (b Box) Area() { var local int }\n', 'Max Box Area'],
  ['a.rs', "pub const MAX: u8 = 1;\nstruct Box<'a>(&'a u8);\ntrait Shape { fn area(); }", 'MAX Box Shape area'],
  ['A.java', 'class Box { int size; public int area() {} private void hidden() {} }', 'Box area'],
  ['a.cs', 'class Box { public int Area() {} private void Hidden() {} }', 'Box Area'],
  ['a.c', 'struct point { int x; };\nstruct other *next;\n', 'point'],
  ['a.rb', 'MAX = 1\nclass Box\n  def area\n  end\nend\n', 'MAX Box area'],
  ['a.php', '<?php class Box { public function area() {} }', 'Box area'],
  ['a.sh', 'MAX=1\ngreet() { local=1; }\n', 'MAX greet'],
  ['a.kt', 'class Box { fun area() = 1 } // fun hidden', 'Box area'],
  ['broken.py', 'def good(): pass\n)(\n', 'good'],
])('%s defines its names', async (path, content, names) => {
  expect(await definedIn(path, content)).toEqual(new Set(names.split(' ')));
});

test('whatever the source, a defined name is part of it', async () => {
  const piece = fc.constantFrom(...'def |class |const |func |name|Other|(|)|"|\'|/*|#|\n| = |\\'.split('|'));
  const path = fc.constantFrom('a.py', 'a.js', 'a.go', 'a.kt');
  const property = fc.asyncProperty(fc.array(piece, { size: 'medium' }), path, async (pieces, path) => {
    for (const name of await definedIn(path, pieces.join(''))) expect(pieces.join('')).toContain(name);
  });
  await fc.assert(property, { seed: 7 });
});
