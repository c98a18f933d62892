import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { InputError } from '../dags/input-error.js';
import { YamlFile } from './yaml-file.js';
import { duration, fields, listOf, mapOf, oneOf, text } from './yaml-schema.js';

const schema = fields({
  name: text.optional(),
  pollEvery: duration.optional(),
  loop: oneOf(['single', 'ralph']).optional(),
  list: listOf(text).optional(),
  rounds: z.coerce.number().optional(),
  groups: mapOf(fields({ size: text, colour: text.optional() }), 3).optional(),
});
const parse = (yaml: string) => new YamlFile('f.yaml', yaml).parse(schema);

test('keeps scalars as typed, and leaves coercion to the schema', () => {
  expect(parse('name: 007\nlist: [1.10, no, null, 0x1F]\nrounds: 3\npollEvery: 2s')).toEqual({
    name: '007',
    list: ['1.10', 'no', 'null', '0x1F'],
    rounds: 3,
    pollEvery: 2000,
  });
});

test('takes keys and choices in any letter case, and one value for a list', () => {
  expect(parse('POLLEVERY: 1s\nLoop: Ralph\nlist: a')).toEqual({ pollEvery: 1000, loop: 'ralph', list: ['a'] });
});

test.each(['', '# nothing', '---\n', 'name:', 'name: ~', 'name: null', 'name: ""', 'list:\n---\n'])(
  'finds no value in %j',
  (yaml) => {
    expect(parse(yaml)).toEqual({});
  },
);

test('takes a closing bracket under its key', () => {
  expect(parse('list: [\n  a,\n]\ngroups:\n  g: {\n    size: 1\n  }\n')).toEqual({
    list: ['a'],
    groups: new Map([['g', { size: '1' }]]),
  });
});

test('merges keys, own ones first and then the earlier source', () => {
  const yaml = 'groups:\n a: &a {size: 1, colour: red}\n b: &b {size: 2, <<: *a}\n c: {<<: [*b, *a], colour: blue}';
  expect([...parse(yaml).groups!.values()]).toEqual([
    { size: '1', colour: 'red' },
    { size: '2', colour: 'red' },
    { size: '2', colour: 'blue' },
  ]);
});

test.each([
  ['name: a\nlop: single', 'f.yaml:2:1: lop: unknown key. Did you mean "loop"?'],
  ['__proto__: {name: a}', 'f.yaml:1:1: __proto__: unknown key. The keys here are: name, pollEvery'],
  ['"\\e[2J": a', '"\\u001b[2J": unknown key'],
  ['name: a\nname: b', 'f.yaml:2:1: duplicate key "name", first on line 1'],
  ['name: a\nNAME: b', 'f.yaml:2:1: NAME: duplicate key'],
  ['\nLOOP: ralf', 'f.yaml:2:1: loop: unknown value "ralf". Did you mean "ralph"?'],
  ['pollEvery: 30', 'pollEvery: "30" is not a duration'],
  ['list: [a, [b]]', 'f.yaml:1:11: list: expected text'],
  ['name: "a\\0"', 'NUL'],
  ['groups:\n  g:\n    colour: red', 'f.yaml:2:3: groups.g.size: missing'],
  ['groups: [a]', 'expected a mapping'],
  ['groups: {a, b, c, d}', '4 entries are more than the limit of 3'],
  ['- a', 'f.yaml:1:1: expected lines of the form "key: value"'],
  ['[a]: b', 'a key must be text'],
  ['list: [*.log]', /f.yaml:1:8: "\*.log" is a YAML alias.* put quotes round it/],
  ['list: &a [*a]', 'no such anchor is complete before it'],
  ['<<: a', 'Give it a mapping'],
  ['name: ! grep x', 'f.yaml:1:7: YAML takes "!" for a tag'],
  ['name: a: b', /f.yaml:1:8: not valid YAML.* put quotes round/],
  ['groups:\n\tg: 1', 'Indent with spaces'],
  ['name: a\nloop:\u00a0ralph\nlist: a', 'no-break space'],
  ['list:\n  - id:\u00a0a', 'f.yaml:2:5: a no-break space'],
  ['```yaml\nname: a\n```', 'Remove the Markdown fence'],
  ['name: a\n---\nname: b', 'f.yaml:3:1: a second YAML document'],
])('refuses %j', (yaml, message) => {
  expect(() => parse(yaml)).toThrow(message);
});

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('\n');

test.each([
  ['wide', `a0: &a0 x\n${lines(30, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`)}`],
  ['deep', `a0: &a0 x\n${lines(5000, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`],
  ['long', `name: &a ${'x'.repeat(100_000)}\nlist:\n${lines(5000, () => '- *a')}`],
  ['merged', `a: &a\n${lines(2000, (n) => ` k${n}: x`)}\nlist:\n${lines(2000, () => '- <<: *a')}`],
])('refuses a %s alias bomb', (_, yaml) => {
  expect(() => parse(yaml)).toThrow('alias bomb');
});

test('survives deep nesting, and a fault in each of very many items', () => {
  expect(() => parse(`list: ${'['.repeat(50_000)}`)).toThrow(InputError);
  expect(() => parse(`list: [${'[],'.repeat(200_000)}]`)).toThrow('f.yaml:1:8: list: expected text');
});

test('throws nothing but a placed InputError, whatever the text', () => {
  const pieces = ['name', 'list', 'groups', ': ', '\n', '  ', '- ', '&a ', '*a', '<<', '---', ...'[]{},?!|>"#x\t'];
  const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 }), (yaml) => {
    try {
      parse(yaml);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect((error as Error).message).toMatch(/^f\.yaml:[1-9]\d*:[1-9]\d*: /);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
