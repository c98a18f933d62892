import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeCode } from './claude-code.js';

// The lines are Claude Code 2.1.358's, less the fields that the reader ignores.
const system = (subtype, more = {}) => ({ type: 'system', subtype, session_id: 'af3c8373', ...more });
const assistant = (block, parent = null) => ({
  type: 'assistant',
  message: { id: 'msg_1', role: 'assistant', content: [block] },
  parent_tool_use_id: parent,
});
const user = (block, outcome?, parent = null) => ({
  type: 'user',
  message: { role: 'user', content: [block] },
  parent_tool_use_id: parent,
  tool_use_result: outcome,
});
const use = (name, input, outcome?, { parent = null, is_error = false } = {}) => [
  assistant({ type: 'tool_use', id: 'toolu_1', name, input }, parent),
  user({ type: 'tool_result', tool_use_id: 'toolu_1', content: 'ok', is_error }, outcome, parent),
];
const create = (id, subject, how?) => use('TaskCreate', { subject, description: '' }, { task: { id, subject } }, how);
const update = (taskId, change, success = true) => use('TaskUpdate', { taskId, ...change }, { success, taskId });

function read(...lines) {
  const reader = claudeCode.reader();
  return lines.flat().flatMap((line) => reader(line));
}
const lastList = (...lines) => read(...lines).findLast(({ type }) => type === 'todos')?.items;

test('reads the session, messages, tool calls and compactions', () => {
  const acts = read(
    system('init'),
    assistant({ type: 'thinking', thinking: 'Hm.' }),
    assistant({ type: 'text', text: 'Looking.' }),
    assistant({ type: 'tool_use', id: 'toolu_1', name: 'Bash', input: { command: 'exit 3' } }),
    user({ type: 'tool_result', tool_use_id: 'toolu_1', content: 'Exit code 3', is_error: true }, 'Error: Exit code 3'),
    system('status', { status: 'compacting' }),
    system('compact_boundary', { compact_metadata: { trigger: 'auto', pre_tokens: 190045 } }),
    user({ type: 'text', text: 'This session is being continued from a previous conversation.' }),
    { type: 'result', subtype: 'success', session_id: 'af3c8373' },
  );
  expect(acts).toEqual([
    { type: 'session', id: 'af3c8373' },
    { type: 'message', text: 'Looking.', response: 'msg_1' },
    { type: 'tool-call', id: 'toolu_1', name: 'Bash', input: { command: 'exit 3' }, response: 'msg_1' },
    { type: 'tool-result', id: 'toolu_1', output: 'Exit code 3', failed: true, valid: true },
    { type: 'compaction' },
  ]);
});

test.for([
  ['Error: No such tool available: nope', false],
  ['InputValidationError: Bash failed due to the following issues:', false],
  ['String to replace not found in file.', true],
])('tells an invalid call from a failed one: %s', ([words, valid]) => {
  const content = `<tool_use_error>${words}</tool_use_error>`;
  expect(read(user({ type: 'tool_result', tool_use_id: 'toolu_1', content, is_error: true }))).toMatchObject([
    { valid },
  ]);
});

test('keeps the text of a result that comes in blocks', () => {
  const content = [{ type: 'text', text: 'a' }, { type: 'image' }, { type: 'text', text: 'b' }];
  expect(read(user({ type: 'tool_result', tool_use_id: 'toolu_1', content }))).toEqual([
    { type: 'tool-result', id: 'toolu_1', output: 'a\nb', failed: false, valid: true },
  ]);
});

test('follows tasks as they are made, linked, renamed and deleted', () => {
  const list = lastList(
    ...['lexer', 'parser', 'runner', 'spare'].map((subject, index) => create(String(index + 1), subject)),
    update('2', { addBlockedBy: ['1', '4'], addBlocks: ['3'] }),
    update('1', { subject: 'the lexer', status: 'completed' }),
    update('4', { status: 'deleted' }),
  );
  expect(list).toEqual([
    { id: '1', text: 'the lexer', needs: [] },
    { id: '2', text: 'parser', needs: ['1'] },
    { id: '3', text: 'runner', needs: ['2'] },
  ]);
});

test('a written list replaces the last one', () => {
  const write = (content) => use('TodoWrite', { todos: [{ content, status: 'pending', activeForm: content }] });
  expect(lastList(write('lexer'), write('parser'))).toEqual([{ id: '1', text: 'parser', needs: [] }]);
});

test('an edit that failed, was refused or has no answer leaves the list alone', () => {
  const list = lastList(
    create('1', 'lexer'),
    use('TodoWrite', { todos: [] }, 'Error: No such tool available: TodoWrite.', { is_error: true }),
    update('1', { subject: 'refused' }, false),
    update('1', { subject: 'unanswered' })[0],
  );
  expect(list).toEqual([{ id: '1', text: 'lexer', needs: [] }]);
});

test("a subagent's tool calls count, but not its session, compactions or tasks", () => {
  const acts = read(
    system('init'),
    create('1', 'its own', { parent: 'toolu_0' }),
    system('compact_boundary', { parent_tool_use_id: 'toolu_0' }),
    system('init', { session_id: 'another' }),
  );
  expect(acts.map(({ type }) => type)).toEqual(['session', 'tool-call', 'tool-result']);
});

test('whatever is done to the list, its ids are distinct and its needs are other items of it', () => {
  const id = fc.constantFrom('1', '2', '3', '__proto__');
  const change = fc.record(
    { addBlockedBy: fc.array(id), addBlocks: fc.array(id), status: fc.constant('deleted'), subject: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const lines = fc.oneof(
    id.map((each) => create(each, 'text')),
    fc.tuple(id, change).map(([each, changed]) => update(each, changed)),
    fc.tuple(fc.jsonValue(), fc.jsonValue()).map(([input, outcome]) => use('TaskCreate', input, outcome)),
    fc.jsonValue().map((junk) => [junk, assistant(junk), user(junk)]),
  );
  const property = fc.property(fc.array(lines, { maxLength: 30, size: 'max' }), (stream) => {
    const list = lastList(create('1', 'first'), ...stream);
    const ids = list.map((item) => item.id);
    expect(new Set(ids).size).toBe(ids.length);
    for (const item of list) expect(item.needs.filter((need) => need === item.id || !ids.includes(need))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the answer to /goal is not taken for the model's", () => {
  const answer = assistant({ type: 'text', text: 'Goal set: All is done.' });
  expect(read({ ...answer, local_command_source: '<local-command-stdout>…</local-command-stdout>' })).toEqual([]);
});
