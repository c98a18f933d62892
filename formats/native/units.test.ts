import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pawlSchema } from './schema.js';
import { readUnits } from './units.js';
import { YamlFile } from '../../tasks/yaml-file.js';

/** Reads units given as `[id, further keys]`. The first is on line 3. */
function read(units: string[][], head = 'test: run') {
  const lines = units.map(([id, keys = '']) => `  ${id}: {requirement: r, ${keys}}`);
  const file = new YamlFile('pawl.yaml', [head, 'units:', ...lines].join('\n'));
  return readUnits(file, file.parse(pawlSchema));
}

const chain = (length: number) => Array.from({ length }, (_, n) => [`u${n}`, n + 1 < length ? `needs: u${n + 1}` : '']);

describe('ids', () => {
  test('stay as typed and in order, in needs too', () => {
    const ids = ['10', '007', '1.10', '2', 'no', 'null', 'constructor', '__proto__', 'größe', '解析', 'a:b'];
    const units = read(ids.map((id, n) => [id, n > 0 ? `needs: ${ids[n - 1]}` : '']));
    expect(units.map((unit) => unit.id)).toEqual(ids);
    expect(units.flatMap((unit) => unit.needs)).toEqual(ids.slice(0, -1));
  });

  test.each([
    '',
    '.',
    '..',
    '../a',
    'a\\b',
    '-a',
    'a b',
    'a\n',
    'a*',
    'a?',
    '[a]',
    '$a',
    'a;b',
    '~',
    'a\u202e',
    'a\u00a0',
  ])('%j is unsafe', (id) => {
    expect(() => read([[JSON.stringify(id)]])).toThrow(/^pawl.yaml:3:3: the unit id .* is unsafe/);
  });

  test('are limited in bytes', () => {
    expect(() => read([['é'.repeat(101)]])).toThrow('Shorten it to 200 bytes');
  });

  test.each([
    ['a', 'a'],
    ['7', '"7"'],
    ['lexer', 'Lexer'],
    ['caf\u00e9', 'cafe\u0301'],
  ])('%s and %s are duplicates', (first, second) => {
    expect(() => read([[first], [second]])).toThrow(/^pawl.yaml:4:3: duplicate/);
  });
});

describe('needs', () => {
  test('are kept once each, in the spelling of the unit', () => {
    const units = read([
      ['caf\u00e9', 'needs: null'],
      ['b', 'needs: [caf\u00e9, cafe\u0301]'],
    ]);
    expect(units.map((unit) => unit.needs)).toEqual([[], ['caf\u00e9']]);
  });

  test.each([
    ['[lexer, lexr]', 'pawl.yaml:4:38: unit "b" needs the unknown unit "lexr". Did you mean "lexer"?'],
    ['toString', 'Add that unit'],
    ['"lexer, parser, tokens"', 'Write several needs as [a, b]'],
    ['b', 'b → b'],
  ])('%s is refused', (needs, message) => {
    expect(() => read([['lexer'], ['b', `needs: ${needs}`]])).toThrow(message);
  });

  test('show a cycle as a path', () => {
    const units = [
      ['c', 'needs: a'],
      ['a', 'needs: b'],
      ['b', 'needs: a'],
    ];
    expect(() => read(units)).toThrow(/^pawl.yaml:4:23: .*: a → b → a\. Remove/);
  });

  test('shorten a long cycle', () => {
    expect(() => read(chain(100).with(99, ['u99', 'needs: u0']))).toThrow(
      'u0 → u1 → u2 → u3 → u4 → … 91 more … → u96 → u97 → u98 → u99 → u0.',
    );
  });

  test('may form a chain of 100,000 units, and no more', () => {
    expect(read(chain(100_000))).toHaveLength(100_000);
    expect(() => read(chain(100_001))).toThrow('units: 100,001 entries are more than the limit of 100,000');
  });

  test('are read back for any graph without cycles', () => {
    const ids = fc.uniqueArray(fc.stringMatching(/^[a-z0-9_][a-z0-9_.+-]{0,4}$/), { minLength: 1 });
    const property = fc.property(ids, fc.infiniteStream(fc.boolean()), (ids, coins) => {
      const graph = ids.map((id, n) => ({ id, needs: ids.slice(n + 1).filter(() => coins.next().value) }));
      expect(read(graph.map(({ id, needs }) => [id, `needs: [${needs.join(', ')}]`]))).toMatchObject(graph);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('a unit is tested', () => {
  test.each([
    ['test: run', '', { tested: true, test: 'run', match: [] }],
    ['test: true', '', { tested: true, test: 'true', match: [] }],
    ['test: run', 'test: own', { tested: true, test: 'own', match: [] }],
    ['test: run', 'test: true', { tested: true, test: 'run', match: [] }],
    ['test: run', 'test: "false"', { tested: true, test: 'false', match: [] }],
    ['test: run', 'test: false', { tested: false, test: null, match: [] }],
    ['test: run', 'Test: No', { tested: false, test: null, match: [] }],
    ['suite: all', 'match: lex*', { tested: true, test: null, match: ['lex*'] }],
    ['suite: all', 'match: x, test: own', { tested: true, test: 'own', match: ['x'] }],
    ['suite: all', 'test: own', { tested: true, test: 'own', match: [] }],
  ])('under {%s} with {%s}', (head, keys, testing) => {
    expect(
      read(
        [
          ['a', keys],
          ['b', 'test: own'],
        ],
        head,
      )[0],
    ).toMatchObject(testing);
  });

  test.each([
    ['test: run', 'test: false', 'no tested unit'],
    ['', '', 'pawl.yaml:3:3: unit "a" has no test command'],
    ['suite: all', '', 'unit "a" picks no tests from the suite'],
    ['test: run', 'match: x', 'the task has no "suite"'],
    ['suite: all\ntest: run', '', 'the task has both'],
  ])('never under %j with {%s}', (head, keys, message) => {
    expect(() => read([['a', keys]], head)).toThrow(message);
  });
});
