import { expect, test } from 'vitest';
import { matchPlan } from './plan-match.js';

const units = ['lexer', 'type', 'type-checker', 'a_b', 'a-b'].map((id) => ({ id }));

test('nodes match by id, then without case and separators, then by a whole id in their text', () => {
  const nodes = ['a_b', 'Type_Checker', '1', '2'];
  const texts = ['', '', 'Write the Lexer.', 'A typed relexer'];
  const { graph, unmatched } = matchPlan({ nodes, texts, edges: [['1', 'Type_Checker']] }, units);
  expect(graph).toEqual({ nodes: ['a_b', 'type-checker', 'lexer', '2'], edges: [['lexer', 'type-checker']] });
  expect(unmatched).toEqual(['2']);
});

test('the longest id wins, and a node that could be two units is neither', () => {
  const plan = { nodes: ['1', '2', 'AB'], texts: ['the type checker', 'lexer and type', ''], edges: [] };
  const { graph, ambiguous } = matchPlan(plan, units);
  expect(graph.nodes).toEqual(['type-checker', '2', 'AB']);
  expect(ambiguous).toEqual([
    { node: '2', units: ['lexer', 'type'] },
    { node: 'AB', units: ['a_b', 'a-b'] },
  ]);
});
