import { expect, test } from 'vitest';
import { ToolCounter } from '../activities/round/tool-counter.js';
import { toolUseSummary } from './results/tool-use-summary.js';
import { addTallies, NO_CALLS, toolUseOf, untallied } from './tool-use.js';

const call = (id, input = { id }, more = {}) => ({ type: 'tool-call', id, name: 'sh', input, ...more });
const result = (id, valid, failed = false) => ({ type: 'tool-result', id, output: '', failed, valid });
const same = (times, more = {}) => Array.from({ length: times }, (_, n) => call(`c${n}`, { a: 1, b: 2 }, more));

/** News is taken after every act, as it may be in a round. */
function useOf(acts, counter = new ToolCounter()) {
  const events = acts.flatMap((act) => (counter.note(act), counter.news()));
  return toolUseOf(events.map(({ tally }) => tally).reduce(addTallies, NO_CALLS));
}

test('validity is by turn, a failed call can be valid, and one with no answer is left out', () => {
  const acts = [
    ...[call('a'), call('b'), result('a', true, true), result('b', false, true)],
    ...[{ type: 'message', text: 'Hm.' }, { type: 'reminder' }, call('c'), result('c', true)],
    ...[{ type: 'context' }, call('d', {}, { turn: 'm' }), result('d', true)],
    ...[call('e', undefined, { turn: 'm' }), result('e', true), call('cut off')],
  ];
  const byTurn = [
    { turn: 1, calls: 4, valid: 3 },
    { turn: 3, calls: 1, valid: 1 },
  ];
  expect(useOf(acts)).toEqual({ validity: 0.8, byTurn, stalls: 0 });
});

test('what a stream or an event cannot tell is null', () => {
  const acts = [call('a'), result('a', true), call('b'), result('b', undefined)];
  expect(useOf(acts)).toEqual({ validity: null, byTurn: null, stalls: 0 });
  expect(useOf(same(3, { abridged: true })).stalls).toBeNull();
  expect(toolUseOf(untallied(2))).toEqual({ validity: null, byTurn: null, stalls: null });
});

test.for([
  ['two', same(2), 0],
  ['three, whatever the order of their keys', [...same(2), call('x', { b: 2, a: 1 })], 1],
  ['seven', same(7), 1],
  ['two rows', [...same(3), call('x'), ...same(3)], 2],
  ['a row across contexts', [...same(2), { type: 'context' }, ...same(2)], 0],
  ['a row across subagents', [...same(2), ...same(1, { subagent: 's' })], 0],
])('stalls in identical calls: %s', ([, acts, stalls]) => expect(useOf(acts).stalls).toBe(stalls));

test('a resumed session counts on, and nothing twice', () => {
  const counter = new ToolCounter();
  counter.restart([...same(2), result('c0', true), result('c1', true)]);
  const byTurn = [{ turn: 2, calls: 1, valid: 0 }];
  expect(useOf([...same(1), result('c0', false)], counter)).toEqual({ validity: 0, byTurn, stalls: 1 });
});

test("a run's figures are means over tasks, and unknown if any trial's is", () => {
  const trial = (task, valid, stalls, outcome = 'unresolved') => {
    const toolUse = toolUseOf({ byTurn: valid === null ? null : [{ turn: 1, calls: 4, valid }], stalls });
    return { task, outcome, metrics: { toolUse, gaveUp: stalls ? { repeated: 1 } : {} } };
  };
  const trials = [trial('a', 4, 0), trial('a', 2, 2), trial('b', 1, 0), trial('b', null, 1, 'error')];
  expect(toolUseSummary(trials)).toEqual({
    toolCallValidity: 0.5,
    toolCallsByTurn: [{ turn: 1, calls: 12, valid: 7 }],
    stallRate: 0.25,
    gaveUp: { repeated: 1 },
  });
  expect(toolUseSummary([...trials, trial('b', null, 0)])).toMatchObject({ toolCallValidity: null, stallRate: 0.25 });
});
