import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../dags/input-error.js';
import { parsePlanJson } from './plan-json.js';

const PLAN = '{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"from": "a", "to": "b"}]}';

test.each([
  ['the documented form', PLAN],
  ['a byte-order mark', `\uFEFF${PLAN}\r\n`],
  ['bare nodes', '{"nodes": ["a", "b"], "edges": [{"from": "a", "to": "b"}]}'],
  ['unlisted ends', '{"edges": [{"from": "a", "to": "b"}]}'],
  ['extra keys', '{"v": 1, "nodes": [{"id": "a", "why": {}}], "edges": [{"from": "a", "to": "b", "kind": 2}]}'],
  ['capitals', '{"Nodes": [{"ID": "a"}], "Edges": [{"From": "a", "To": "b"}]}'],
  ['repeats', '{"nodes": ["a", "a"], "edges": [{"from": "a", "to": "b"}, {"from": "a", "to": "b"}]}'],
])('reads %s', (_, text) => {
  expect(parsePlanJson(text)).toEqual({ nodes: ['a', 'b'], edges: [['a', 'b']] });
});

test('reads numeric ids, and a plan with no edges', () => {
  expect(parsePlanJson('{"nodes": [{"id": 0}, 1, "__proto__"]}')).toEqual({
    nodes: ['0', '1', '__proto__'],
    edges: [],
  });
});

test.each([
  ['null', 'no "nodes"'],
  ['{"steps": []}', 'no "nodes"'],
  ['{"nodes": {"a": 1}}', '"nodes" is not a list'],
  ['{"nodes": ["a", {"name": "b"}]}', 'nodes[1].id is missing'],
  ['{"nodes": [], "edges": [{"from": "a"}]}', 'edges[0].to is missing'],
])('refuses %s', (text, message) => {
  expect(() => parsePlanJson(text)).toThrow(message);
});

test('refuses a plan that is cut off at any point', () => {
  for (let end = 0; end < PLAN.length; end++) expect(() => parsePlanJson(PLAN.slice(0, end))).toThrow(InputError);
});

test('reads back any graph', () => {
  const id = fc.string({ minLength: 1, unit: 'binary' });
  const edgeList = fc.uniqueArray(fc.tuple(id, id), { selector: (edge) => JSON.stringify(edge) });
  const property = fc.property(fc.array(id), edgeList, (nodes, edges) => {
    const text = JSON.stringify({
      nodes: nodes.map((id) => ({ id })),
      edges: edges.map(([from, to]) => ({ from, to })),
    });
    expect(parsePlanJson(text)).toEqual({ nodes: [...new Set([...nodes, ...edges.flat()])], edges });
  });
  fc.assert(property, { seed: 1 });
});

test('throws nothing but InputError, whatever the JSON', () => {
  const part = fc.oneof(fc.jsonValue(), fc.array(fc.jsonValue()));
  const property = fc.property(part, part, (nodes, edges) => {
    try {
      parsePlanJson(JSON.stringify({ nodes, edges }));
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, { seed: 1 });
});
