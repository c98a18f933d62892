import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { ModelCallFailed, UnusableReply } from '../model/client.js';
import { readToolCall } from '../model/tools.js';
import { runProgram } from './command.js';
import { MAX_TURNS } from './conversation.js';
import { workThroughRound } from './round.js';
import { builtInReader } from './stream.js';
import { Workspace } from './workspace.js';

const reproduce = (script_code) => ['create_reproducer', { script_code }];
const edit = (file_path, old_str, new_str) => ['edit_file_replace', { file_path, old_str, new_str }];
const bash = (command) => ['run_bash', { command }];
const VERIFY = ['verify_fix', {}];
const FAILS = reproduce('grep -q new code.txt');
const FIX = edit('code.txt', 'old', 'new');
const meet = (id) => [reproduce(`test -e ${id}.txt`), edit(`${id}.txt`, '', id), VERIFY];
const OVERFLOW = new ModelCallFailed('m', { statusCode: 400, responseBody: 'prompt is too long' });

/** Plays a round with a model that makes these moves, and then repeats the last. A move is a call, a text or an error. */
async function play(moves, { requirements = ['a'], files = {}, edges = [], git = false, ...more } = {}) {
  const described = requirements.map((id) => [`requirements/${id}.yaml`, `id: ${id}\n`]);
  const root = scratch({ 'code.txt': 'old\n', ...Object.fromEntries(described), ...files });
  if (git) execaSync('sh', ['-c', 'git init -q; git config user.name A; git config user.email a@b.c'], { cwd: root });
  const workspace = new Workspace(root);
  onTestFinished(() => workspace.close());
  const [acts, requests, read] = [[], [], builtInReader()];
  const client = {
    json: async () => (edges instanceof Error ? Promise.reject(edges) : { edges }),
    async reply({ messages, tools }) {
      const turn = requests.push([...messages]);
      const move = typeof moves === 'function' ? moves(turn) : moves[Math.min(turn, moves.length) - 1];
      if (move instanceof Error) throw move;
      if (typeof move === 'string') return { id: `r${turn}`, text: move, toolCalls: [], truncated: false };
      const input = typeof move[1] === 'string' ? move[1] : JSON.stringify(move[1]);
      const call = readToolCall({ toolCallId: `c${turn}`, toolName: move[0], input }, tools);
      return { id: `r${turn}`, text: '', toolCalls: [call], truncated: false };
    },
  };
  const emit = (act) => acts.push(...read(JSON.parse(JSON.stringify(act))));
  await workThroughRound({ testFirst: true, round: 1, prompt: 'Go.', requirements, workspace, client, emit, ...more });
  const of = (type) => acts.filter((act) => act.type === type);
  return {
    root,
    requests,
    of,
    outputs: of('tool-result').map(({ output }) => output),
    gaveUp: of('gave-up').map(({ reason }) => reason),
    file: (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null),
    claimed: requirements.filter((id) => workspace.isClaimed(id)),
  };
}

describe('the protocol', () => {
  test('claims a diff that git can apply, keeps the reproducer and commits', async () => {
    const { file, root } = await play([FAILS, FIX, edit('src/more.txt', '', '$&'), VERIFY], { git: true });
    expect([file('agent_tests/a.sh'), file('src/more.txt')]).toEqual(['grep -q new code.txt', '$&']);
    expect(execaSync('git', ['log', '--format=%s'], { cwd: root }).stdout).toBe('Meet a');
    execaSync('git', ['apply', '--reverse', 'requirement_patches/a.diff'], { cwd: root });
    expect([file('code.txt'), file('src/more.txt')]).toEqual(['old\n', null]);
  });

  test('allows no edit, by any tool, before a reproducer has failed', async () => {
    const sneak = bash('echo new > code.txt; echo hidden >> .gitignore; touch hidden; rm keep.txt; touch built');
    const files = { 'keep.txt': 'kept', '.gitignore': 'built\n' };
    const moves = [FIX, sneak, reproduce('echo new > code.txt'), reproduce('print("x")'), VERIFY, bash('cat code.txt')];
    const { outputs, file, claimed } = await play([...moves, 'Done.'], { files });
    const said = [/No edit is allowed/, /were undone/, /It passes on/, /not a sh script/, /nothing to verify/, /old$/];
    expect(outputs).toEqual(said.map((words) => expect.stringMatching(words)));
    expect(['keep.txt', 'hidden', 'built', 'agent_tests/a.sh'].map(file)).toEqual(['kept', null, '', null]);
    expect(claimed).toEqual([]);
  });

  test('lets a command neither claim nor commit, even for a moment', async () => {
    const claim = bash('mkdir -p requirement_patches; echo x > requirement_patches/a.diff');
    const moves = [
      FAILS,
      FIX,
      claim,
      bash('git add -A && git commit -m x'),
      edit('requirement_patches/a.diff', '', 'x'),
    ];
    const { of, claimed, outputs } = await play([...moves, 'Done.'], { git: true });
    expect(of('tool-result').map(({ failed }) => failed)).toEqual([false, false, true, true, true]);
    expect(outputs[2]).toMatch(/is a directory/i);
    expect(claimed).toEqual([]);
  });

  test('lets nothing weaken the reproducer, and only verify_fix run it', async () => {
    const moves = [FAILS, VERIFY, bash('touch other'), bash('cat agent_tests/a.sh; echo true > agent_tests/a.sh')];
    const { outputs, file, claimed } = await play([...moves, reproduce('true'), VERIFY, 'Done.']);
    expect(outputs[1]).toMatch(/Nothing has changed/);
    expect(outputs[3]).not.toMatch(/grep/);
    expect(outputs[5]).toMatch(/Corrections left: 3/);
    expect([file('agent_tests/a.sh'), claimed]).toEqual(['grep -q new code.txt', []]);
  });

  test('tries a second reproducer on the old code, and keeps the edits', async () => {
    const { file, claimed } = await play([reproduce('false'), FIX, FAILS, VERIFY]);
    expect([file('code.txt'), claimed]).toEqual(['new\n', ['a']]);
  });

  test.for([
    { wrong: 3, code: 'new\n', claims: ['a'], reasons: [] },
    { wrong: 4, code: 'old\n', claims: [], reasons: ['corrections'] },
  ])('allows three corrections: $wrong wrong fixes', async ({ wrong, code, claims, reasons }) => {
    const tries = Array.from({ length: wrong }, (_, n) => [bash(`echo ${n} > code.txt`), VERIFY]).flat();
    const { file, claimed, gaveUp } = await play([FAILS, ...tries, bash('echo new > code.txt'), VERIFY]);
    expect([file('code.txt'), claimed, gaveUp]).toEqual([code, claims, reasons]);
    expect(file('agent_tests/a.sh')).toBe('grep -q new code.txt');
  });

  test('follows the plan, and holds later work to earlier reproducers', async () => {
    const moves = [
      ...meet('b'),
      reproduce('test -e a.txt'),
      bash('mv b.txt a.txt'),
      VERIFY,
      bash('touch b.txt'),
      VERIFY,
    ];
    const { outputs, claimed } = await play(moves, { requirements: ['a', 'b'], edges: [{ from: 'b', to: 'a' }] });
    expect(outputs[5]).toMatch(/your edits broke agent_tests\/b.sh/);
    expect(claimed).toEqual(['a', 'b']);
  });

  test('gives a worker its own requirement only', async () => {
    const { claimed, requests } = await play(meet('b'), { requirements: ['a', 'b'], role: 'worker', unit: 'b' });
    expect([claimed, requests.length]).toEqual([['b'], 3]);
  });

  test('keeps a claim that is too large to read', async () => {
    const files = { 'requirement_patches/a.diff': 'x'.repeat(9 * 2 ** 20) };
    const { file, requests } = await play(meet('b'), { requirements: ['a', 'b'], files });
    expect([file('requirement_patches/a.diff').length, requests.length]).toEqual([9 * 2 ** 20, 3]);
  });

  test('works from the prompt where there is no requirement', async () => {
    const { file } = await play([FAILS, FIX, VERIFY], { requirements: [] });
    expect([file('code.txt'), file('agent_tests/round-1.sh')]).toEqual(['new\n', 'grep -q new code.txt']);
  });

  test('does not bind react', async () => {
    const { claimed, requests } = await play(['Done.', FIX, 'Done.'], { testFirst: false });
    expect([claimed, requests.length]).toEqual([['a'], 3]);
  });
});

test('the tools find and show code, and say how to mend a call', async () => {
  const exchanges = [
    [['find_files', { pattern: '*.py' }], /^src\/x.py$/],
    [['search_code', { query: 'TWO', file_pattern: 'src/**' }], /^src\/x.py:2: two$/],
    [['view_file', { file_path: 'src/x.py', start_line: 2, end_line: 2 }], /2 to 2 of 3:\n2\ttwo$/],
    [['view_file', { file_path: 'src' }], /find_files/],
    [['view_file', {}], /file_path[^]*Call view_file again/],
    [['nope', {}], /Call one of: search_code/],
    [edit('src/x.py', 'one', ''), /more than once/],
    [edit('src/x.py', 'three', ''), /not in src\/x.py/],
    [edit('src/x.py', '', 'x'), /exists/],
    [edit('../x', '', 'x'), /outside/],
    [edit('code.txt/x', '', 'x'), /call edit_file_replace again/],
    [bash('echo no >&2; exit 1'), /^Exit code 1.\nno$/],
  ];
  const moves = [...exchanges.map(([move]) => move), ''];
  const { outputs, of } = await play(moves, { testFirst: false, files: { 'src/x.py': 'one\ntwo\none\n' } });
  expect(outputs).toEqual(exchanges.map(([, words]) => expect.stringMatching(words)));
  expect(of('tool-result').flatMap(({ valid }, index) => (valid ? [] : index))).toEqual([4, 5]);
});

test('a command ends with what it left running, or at its time limit', async () => {
  const root = scratch();
  await runProgram(['sh', '-c', '(sleep 0.1; touch late) &'], root);
  const stopped = await runProgram(['sh', '-c', 'sleep 30'], root, {}, 300);
  expect(stopped).toEqual({ text: 'Stopped after 0.3 seconds.', failed: true });
  expect(existsSync(join(root, 'late'))).toBe(false);
});

describe('a poor model', () => {
  test.for([
    ['empty', [''], 4],
    ['malformed', [['view_file', '{"file_path": ']], 4],
    ['repeated', [['find_files', {}]], 5],
    ['repeated', ['Sure.'], 4],
    ['no-call', (turn) => `Thought ${turn}.`, 4],
    ['turns', (turn) => ['search_code', { query: `${turn % 2}` }], MAX_TURNS],
    ['context', [OVERFLOW], 1],
  ])('is given up as %s', async ([reason, moves, calls]) => {
    const { gaveUp, requests } = await play(moves);
    expect([gaveUp, requests.length]).toEqual([[reason], calls]);
  });

  test('is not tried on every requirement', async () => {
    const edges = new UnusableReply('empty', '', '');
    const { gaveUp, requests } = await play([''], { requirements: [...'abcdef'], edges });
    expect([gaveUp, requests.length]).toEqual([Array(4).fill('empty'), 12]);
  });

  test('goes on in a new context after an overflow', async () => {
    const { claimed, requests, of } = await play([FAILS, FIX, OVERFLOW, OVERFLOW, VERIFY]);
    expect(requests[3]).toEqual([{ role: 'user', text: expect.stringMatching(/changed code.txt[^]*Edited code.txt/) }]);
    expect(requests[4][0].text).not.toMatch(/Edited code.txt/);
    expect([claimed, of('context').length, of('compaction').length]).toEqual([['a'], 3, 2]);
  });
});
