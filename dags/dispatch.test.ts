import { expect, test } from 'vitest';
import { jobAllowanceMs, readyNodes } from './dispatch.js';
import { Graph } from './graph.js';

const limits = { rounds: 2, agentTimeMs: 1200, roundTimeMs: null, budget: {} };

test('an agent that starts while others wait to be merged leaves time for their places', () => {
  const allowance = (ready, ...stages) =>
    jobAllowanceMs({ agentMs: 0, jobs: stages.map((stage) => ({ stage, allowanceMs: 300 })) }, limits, 4, ready);
  expect([allowance(1), allowance(9), allowance(8, 'working'), allowance(8, 'ended', 'ended', 'ended')]).toEqual([
    1200, 300, 300, 300,
  ]);
});

test('a cycle is ready as a whole, and a unit that was given up holds back only if it is told to', () => {
  const graph = new Graph([[], [0, 2], [1], [2]]);
  const progress = (node) => (node === 0 ? 'given-up' : 'open');
  expect([readyNodes(graph, progress, () => false), readyNodes(graph, progress, () => true)]).toEqual([[1, 2], []]);
});
