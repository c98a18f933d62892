import fc from 'fast-check';
import { expect, test } from 'vitest';
import { components, findCycle, Graph } from './graph.js';

const graphs = fc
  .integer({ min: 1, max: 9 })
  .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 2 }), { minLength: size, maxLength: size }));
const forEveryGraph = (check) => fc.assert(fc.property(graphs, check), { seed: 1, numRuns: 300 });

function reaches(needs, from, to) {
  const found = new Set(needs[from]);
  for (const unit of found) for (const need of needs[unit]) found.add(need);
  return found.has(to);
}

test('units share a component exactly when each reaches the other', () => {
  forEveryGraph((needs) => {
    const found = components(needs);
    const units = [...needs.keys()];
    expect(found.flat().sort()).toEqual(units);
    for (const unit of units) {
      const mutual = (other) => other === unit || (reaches(needs, unit, other) && reaches(needs, other, unit));
      expect(found).toContainEqual(units.filter(mutual));
    }
  });
});

test('the order puts each unit after its prerequisites, but for those in its cycle', () => {
  forEveryGraph((needs) => {
    const order = new Graph(needs).order();
    const early = (unit, place) =>
      needs[unit].some((need) => order.indexOf(need) > place && !reaches(needs, need, unit));
    expect(order).toHaveLength(needs.length);
    expect(order.filter(early)).toEqual([]);
  });
});

test('a cycle is found whenever there is one, as a closed path of real edges', () => {
  forEveryGraph((needs) => {
    const cycle = findCycle(needs);
    expect(cycle !== null).toBe(needs.some((_, unit) => reaches(needs, unit, unit)));
    if (!cycle) return;
    expect(cycle.at(-1)).toBe(cycle[0]);
    expect(new Set(cycle).size).toBe(cycle.length - 1);
    for (const [step, need] of cycle.slice(1).entries()) expect(needs[cycle[step]]).toContain(need);
  });
});

test('a chain or a ring of 100,000 units does not overflow the stack', () => {
  const ring = Array.from({ length: 100_000 }, (_, unit) => [(unit + 1) % 100_000]);
  expect(findCycle(ring)).toHaveLength(100_001);
  expect(new Graph(ring).layers).toHaveLength(1);
  expect(new Graph(ring.with(-1, [])).layerOf[0]).toBe(99_999);
});
