import fc from 'fast-check';
import { expect, test } from 'vitest';
import { turnsOf } from './atif-turns.js';
import { codex } from './codex.js';

// The lines are Codex 0.177.3's, shortened.
const thread = (thread_id) => ({ type: 'thread.started', thread_id });
const [started, updated, completed] = ['started', 'updated', 'completed'].map((stage) => (item) => ({
  type: `item.${stage}`,
  item,
}));
const command = (id, more = {}) => ({
  id,
  type: 'command_execution',
  command: "/bin/bash -lc 'exit 3'",
  aggregated_output: '',
  exit_code: null,
  status: 'in_progress',
  ...more,
});
const list = (...texts) => ({
  id: 'item_0',
  type: 'todo_list',
  items: texts.map((text) => ({ text, completed: false })),
});

function read(...lines) {
  const reader = codex.reader();
  return lines.flatMap((line) => reader(line));
}

test('reads the first session, commands and messages', () => {
  const acts = read(
    thread('01a2ad1e'),
    { type: 'turn.started' },
    started(command('item_1')),
    completed(command('item_1', { aggregated_output: 'no\n', exit_code: 3, status: 'failed' })),
    thread('another'),
    { type: 'error', message: 'Reconnecting... 1/5' },
    completed({ id: 'item_2', type: 'reasoning', text: 'Hm.' }),
    completed({ id: 'item_3', type: 'agent_message', text: 'Done.' }),
    { type: 'turn.completed', usage: { input_tokens: 6555, output_tokens: 135 } },
  );
  expect(acts).toEqual([
    { type: 'session', id: '01a2ad1e' },
    { type: 'tool-call', id: 'item_1', name: 'command_execution', input: { command: "/bin/bash -lc 'exit 3'" } },
    { type: 'tool-result', id: 'item_1', output: 'no\n', failed: true },
    { type: 'message', text: 'Done.' },
    { type: 'turn-end' },
  ]);
});

test('a call that shows only once it is done gives both the call and its result', () => {
  const changes = [{ path: '/workspace/a.txt', kind: 'add' }];
  expect(read(completed({ id: 'item_1', type: 'file_change', changes, status: 'completed' }))).toEqual([
    { type: 'tool-call', id: 'item_1', name: 'file_change', input: { changes }, abridged: true },
    { type: 'tool-result', id: 'item_1', output: '', failed: false },
  ]);
});

test('each update of the plan is one tool call, and gives the whole list', () => {
  const acts = read(started(list('lexer')), updated(list('lexer', 'parser')), completed(list('lexer', 'parser')));
  expect(acts.filter(({ type }) => type === 'tool-call').map(({ id }) => id)).toEqual(['plan_1', 'plan_2']);
  expect(acts.at(-1).items).toEqual([
    { id: '1', text: 'lexer', needs: [] },
    { id: '2', text: 'parser', needs: [] },
  ]);
});

test('in any order and among any other lines, a result follows exactly one call', () => {
  const stage = fc.constantFrom(started, updated, completed);
  const item = fc.oneof(
    fc
      .tuple(fc.constantFrom('item_1', 'item_2'), fc.jsonValue())
      .map(([id, output]) => command(id, { aggregated_output: output })),
    fc.jsonValue().map((text) => list(text)),
    fc.jsonValue(),
  );
  const line = fc.oneof(
    fc.tuple(stage, item).map(([at, each]) => at(each)),
    fc.jsonValue(),
  );
  const property = fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) => {
    const running = new Set();
    for (const act of read(...lines)) {
      if (act.type === 'tool-call') {
        expect(running.has(act.id)).toBe(false);
        running.add(act.id);
      } else if (act.type === 'tool-result') {
        expect(running.delete(act.id)).toBe(true);
        expect(act.output).toBeTypeOf('string');
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("reads the app server's notifications, and keeps each turn's last word as a step of its own", () => {
  const item = (stage, fields) => ({ method: `item/${stage}`, params: { item: fields } });
  const shell = { type: 'commandExecution', id: 'call_1', command: 'exit 3' };
  const goal = (status, turnId) => ({ method: 'thread/goal/updated', params: { turnId, goal: { status } } });
  const acts = read(
    goal('active', null),
    item('completed', { type: 'userMessage', id: 'user_1', content: [] }),
    item('completed', { type: 'agentMessage', id: 'msg_1', text: 'Done.' }),
    { method: 'turn/completed', params: { turn: { id: 'turn_1' } } },
    item('started', { ...shell, status: 'inProgress', aggregatedOutput: null }),
    item('completed', { ...shell, status: 'failed', aggregatedOutput: 'no\n' }),
    { method: 'turn/plan/updated', params: { plan: [{ step: 'lexer', status: 'inProgress' }] } },
    goal('complete', 'turn_2'),
  );
  expect(turnsOf(acts)).toMatchObject([
    { texts: ['Done.'], tools: [] },
    { tools: [{ name: 'command_execution', input: { command: 'exit 3' }, result: { output: 'no\n', failed: true } }] },
    { tools: [{ name: 'update_plan' }] },
    { tools: [{ name: 'update_goal', input: { goal: 'complete' } }] },
  ]);
  expect(acts).toContainEqual({ type: 'todos', items: [{ id: '1', text: 'lexer', needs: [] }] });
});
