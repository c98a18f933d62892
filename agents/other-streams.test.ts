import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { copilotReader } from './copilot-stream.js';
import { geminiCliReader } from './gemini-cli-stream.js';
import { miniSweAgentReader } from './mini-swe-agent-stream.js';
import { opencodeReader } from './opencode-stream.js';
import { qwenCodeReader } from './qwen-code-stream.js';

const readAll = (reader, lines) => {
  const read = reader();
  return lines.flatMap((line) => read(line));
};

const session = { type: 'session', id: 's1' };
const said = (text, response?) => ({ type: 'message', text, response });
const call = (id, name, input, response?) => ({ type: 'tool-call', id, name, input, response });
const result = (id, output, failed = false) => ({ type: 'tool-result', id, output, failed, valid: true });
const inTurn = (act) => ({ ...act, turn: 'msg_1' });
const list = (...texts) => ({
  type: 'todos',
  items: texts.map((text, index) => ({ id: String(index + 1), text, needs: [] })),
});

const echo = { command: 'echo hi' };
const todos = (field) => ({ todos: ['Make a', 'Make b'].map((text) => ({ [field]: text, status: 'pending' })) });

const qwenLine = (type, block) => ({
  type,
  session_id: 's1',
  parent_tool_use_id: null,
  message: { id: 'made-up', role: type, content: [block] },
});
const opencodeLine = (type, part) => ({ type, sessionID: 's1', part: { messageID: 'msg_1', ...part } });
const opencodeTool = (callID, tool, state) => opencodeLine('tool_use', { type: 'tool', tool, callID, state });
const geminiPiece = (content) => ({ type: 'message', role: 'assistant', content, delta: true });

/** Lines of the real programs, trimmed, and what they mean. */
const STREAMS = [
  {
    reader: geminiCliReader,
    lines: [
      { type: 'init', session_id: 's1', model: 'gemini-2.5-pro' },
      { type: 'message', role: 'user', content: 'Make the files.' },
      { type: 'tool_use', tool_name: 'write_todos', tool_id: 'c1', parameters: todos('description') },
      { type: 'tool_result', tool_id: 'c1', status: 'success' },
      { type: 'tool_use', tool_name: 'run_shell_command', tool_id: 'c2', parameters: echo },
      { type: 'tool_result', tool_id: 'c2', status: 'success', output: 'hi' },
      geminiPiece('Done.'),
      { type: 'result', status: 'success', stats: { tool_calls: 2 } },
    ],
    acts: [
      session,
      ...[call('c1', 'write_todos', todos('description')), result('c1', ''), list('Make a', 'Make b')],
      ...[call('c2', 'run_shell_command', echo), result('c2', 'hi'), said('Done.')],
    ],
  },
  {
    reader: qwenCodeReader,
    lines: [
      { type: 'system', subtype: 'init', session_id: 's1', qwen_code_version: '0.15.10' },
      qwenLine('assistant', { type: 'tool_use', id: 'c1', name: 'todo_write', input: todos('content') }),
      qwenLine('user', { type: 'tool_result', tool_use_id: 'c1', is_error: false, content: 'Todos have been…' }),
      qwenLine('assistant', { type: 'text', text: 'Done.' }),
      { type: 'result', subtype: 'success', session_id: 's1', is_error: false, result: 'Done.' },
    ],
    acts: [
      session,
      ...[call('c1', 'todo_write', todos('content')), result('c1', 'Todos have been…'), list('Make a', 'Make b')],
      said('Done.'),
    ],
  },
  {
    reader: opencodeReader,
    lines: [
      opencodeLine('step_start', { type: 'step-start' }),
      opencodeTool('c1', 'todowrite', { status: 'completed', input: todos('content'), output: '[…]' }),
      opencodeTool('c2', 'bash', { status: 'completed', input: echo, output: 'hi\n', metadata: { exit: 0 } }),
      opencodeLine('step_finish', { type: 'step-finish', reason: 'tool-calls' }),
      opencodeLine('text', { type: 'text', metadata: { compaction_continue: true }, text: 'Continue if you have…' }),
      opencodeLine('text', { type: 'text', text: 'Done.' }),
    ],
    acts: [
      session,
      ...[inTurn(call('c1', 'todowrite', todos('content'))), result('c1', '[…]'), list('Make a', 'Make b')],
      ...[inTurn(call('c2', 'bash', echo)), result('c2', 'hi\n'), { type: 'compaction' }, inTurn(said('Done.'))],
    ],
  },
  {
    reader: copilotReader,
    lines: [
      { type: 'session.start', data: { sessionId: 's1' } },
      { type: 'user.message', data: { content: 'Make the files.' } },
      {
        type: 'assistant.message',
        data: { content: '', toolRequests: [{ toolCallId: 'c1', name: 'bash', arguments: echo }], apiCallId: 'r1' },
      },
      { type: 'tool.execution_start', data: { toolCallId: 'c1', toolName: 'bash', arguments: echo } },
      { type: 'tool.execution_complete', data: { toolCallId: 'c1', success: true, result: { content: 'hi\n' } } },
      { type: 'assistant.message', data: { content: 'Done.', toolRequests: [], apiCallId: 'r2' } },
      { type: 'result', sessionId: 's1', exitCode: 0 },
    ],
    acts: [session, call('c1', 'bash', echo, 'r1'), result('c1', 'hi\n'), said('Done.', 'r2')],
  },
  {
    reader: miniSweAgentReader,
    lines: [
      { role: 'session', id: 's1' },
      {
        role: 'assistant',
        content: null,
        extra: { actions: [{ command: 'exit 3', tool_call_id: 'c1' }], response: { id: 'r1' } },
      },
      { role: 'tool', tool_call_id: 'c1', content: '{"returncode": 3}', extra: { returncode: 3 } },
      { role: 'exit', content: '', extra: { exit_status: 'Submitted' } },
    ],
    acts: [
      session,
      call('c1', 'bash', { command: 'exit 3' }, 'r1'),
      { ...result('c1', '{"returncode": 3}', true), valid: undefined },
    ],
  },
];

/** The value, with any of its parts swapped for other JSON. */
function damaged(value) {
  const parts = () =>
    Array.isArray(value)
      ? fc.tuple(...value.map(damaged))
      : fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, damaged(part)])));
  const kept = typeof value === 'object' && value !== null ? parts() : fc.constant(value);
  return fc.oneof({ arbitrary: kept, weight: 9 }, { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 });
}

const text = expect.any(String);
const SHAPES = {
  session: { id: text },
  message: { text },
  'tool-call': { id: text, name: text, input: expect.any(Object) },
  'tool-result': { id: text, output: text, failed: expect.any(Boolean) },
  compaction: {},
  todos: { items: expect.any(Array) },
};

const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 1, numRuns: 200 });

describe.each(STREAMS)('$reader.name', ({ reader, lines, acts }) => {
  it('reads a run', () => {
    expect(readAll(reader, lines)).toEqual(acts);
  });

  it('skips foreign lines, wherever they are', () => {
    holds(fc.tuple(fc.nat(lines.length), fc.jsonValue()), ([at, foreign]) => {
      expect(readAll(reader, lines.toSpliced(at, 0, foreign))).toEqual(acts);
    });
  });

  it('gives only well-formed acts for damaged lines', () => {
    holds(fc.tuple(...lines.map(damaged)), (stream) => {
      const read = readAll(reader, stream);
      expect(read).toMatchObject(read.map(({ type }) => SHAPES[type]));
    });
  });
});

const geminiError = (type, message) => ({
  type: 'tool_result',
  tool_id: 'c',
  status: 'error',
  error: { type, message },
});
const qwenError = (content) => qwenLine('user', { type: 'tool_result', tool_use_id: 'c', is_error: true, content });
const opencodeError = (error) => opencodeTool('c', 'bash', { status: 'error', input: {}, error });
const copilotError = (message, properties?) => ({
  type: 'tool.execution_complete',
  data: { toolCallId: 'c', success: false, error: { message }, toolTelemetry: { properties } },
});

it.for([
  [false, geminiCliReader, geminiError('tool_not_registered', 'Tool "nope" not found.')],
  [false, geminiCliReader, geminiError('invalid_tool_params', "params must have required property 'command'")],
  [true, geminiCliReader, geminiError('file_not_found', 'File not found.')],
  [false, qwenCodeReader, qwenError('Tool "nope" not found in registry. Tools must use the exact names')],
  [false, qwenCodeReader, qwenError('params/command must be string')],
  [true, qwenCodeReader, qwenError('File not found.')],
  [false, opencodeReader, opencodeTool('c', 'invalid', { status: 'completed', input: { tool: 'nope' } })],
  [false, opencodeReader, opencodeError('The bash tool was called with invalid arguments: SchemaError(Missing key')],
  [true, opencodeReader, opencodeError('File not found.')],
  [false, copilotReader, copilotError("Tool 'nope' does not exist.")],
  [false, copilotReader, copilotError('"command": Required')],
  [false, copilotReader, copilotError('Unexpected end of JSON input', { wasSyntaxError: 'true' })],
  [undefined, copilotReader, copilotError('Path does not exist')],
])('takes the validity of a failed call to be %s (%#)', ([valid, reader, line]) => {
  expect(readAll(reader, [line]).at(-1)).toMatchObject({ type: 'tool-result', valid });
});

it('joins a Gemini message, however it is cut', () => {
  holds(fc.array(fc.string({ minLength: 1 }), { minLength: 1 }), (pieces) => {
    const lines = [...pieces.map(geminiPiece), { type: 'result' }];
    expect(readAll(geminiCliReader, lines)).toEqual([said(pieces.join(''))]);
  });
});

it('takes no to-do list from a call that failed', () => {
  const line = opencodeTool('c1', 'todowrite', { status: 'error', input: todos('content'), error: 'refused' });
  expect(readAll(opencodeReader, [line]).at(-1)).toEqual(result('c1', 'refused', true));
});

it("counts Copilot's own finished compactions only", () => {
  const compaction = (success, agentId?) => ({ type: 'session.compaction_complete', data: { success }, agentId });
  const lines = [compaction(false), compaction(true, 'subagent'), compaction(true)];
  expect(readAll(copilotReader, lines)).toEqual([{ type: 'compaction' }]);
});

it('names no response by an id that LiteLLM made up', () => {
  const extra = { actions: [], response: { id: 'chatcmpl-de4166f0-3cd1-4a93-81bf-3eff468aeca5' } };
  expect(readAll(miniSweAgentReader, [{ role: 'assistant', content: 'Done.', extra }])).toEqual([said('Done.')]);
});
