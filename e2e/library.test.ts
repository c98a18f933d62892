import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError, loadTask, readTrace, resume, run } from '../dist/index.js';
import { inRepository, makeTask, pawl } from './pawl.js';
import { scratch } from './scratch.js';

const usual = () => ({
  out: join(scratch(), 'run'),
  temporal: process.env.PAWL_TEST_TEMPORAL,
  onMessage: () => undefined,
});
const agent = { name: 'mine', launch: () => ({ command: 'touch made; echo done > requirement_patches/a.diff' }) };
const sandbox = { name: 'marked', wrap: (command) => ['env', 'WRAPPED=yes', ...command] };
const reader = { name: 'moods', read: (output) => ({ mood: output.trim() === 'happy yes' ? 'passed' : 'failed' }) };

test('a run with parts of its own is finished only with the same, and is never regraded without them', async () => {
  const tasks = makeTask({ a: [] }, { test: '[ -e made ] && echo happy $WRAPPED' });
  const parts = { agent, sandbox, readers: [reader] };
  const { folder, paused } = await run({ ...usual(), ...parts, tasks, signal: AbortSignal.abort() });
  expect(paused).toBe('signal');

  const refusal = 'it was run with the agent mine, the sandbox marked, the reader moods, and now has';
  await expect(resume(folder, { agent, sandbox })).rejects.toThrow(`${refusal} the agent mine, the sandbox marked.`);
  for (const command of ['resume', 'cancel', 'regrade'])
    expect(await pawl([command, folder])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(refusal) });

  const finished = await resume(folder, parts);
  expect(finished.paused).toBeNull();
  expect(finished.result.trials).toMatchObject([{ agent: 'mine', outcome: 'resolved', metrics: { tests: 1 } }]);
  expect(JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8'))).toEqual(finished.result);
  expect(existsSync(join(folder, 'report.html'))).toBe(true);
  expect((await readTrace(folder, { task: 'task' })).at(-1)).toMatchObject({ type: 'ended', stop: 'claimed' });
  await expect(run({ ...usual(), tasks, agent: 'noop', replay: folder })).rejects.toThrow(
    'it was run with the reader moods, and now has no reader of its own',
  );
});

test.for([
  [{ round: 2 }, 'unknown option "round". Did you mean "rounds"?'],
  [{ store: 'shared' }, 'unknown option "store"'],
  [{ rounds: 1.5 }, 'expected a whole number'],
  [{ agent: { ...agent, name: 'codex' } }, 'agent: the name codex is taken'],
  [{ agent: { ...agent, name: 'My agent' } }, 'agent: write its name in lower-case'],
  [{ sandbox: { name: 'jail' } }, 'sandbox: expected an object with a `name` and a `wrap` function'],
  [{ sandbox, image: 'node:22' }, 'the marked sandbox has none'],
  [{ readers: reader }, 'readers: expected a list'],
  [{ readers: [reader, reader] }, 'readers[1]: the name moods is taken'],
])('%j is refused before anything is written', async ([wrong, message]) => {
  const options = { ...usual(), tasks: makeTask({ a: [] }), agent: 'noop', ...wrong };
  const error = await run(options).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
  expect(existsSync(options.out)).toBe(false);
});

test('a task shows only what is promised', async () => {
  const folder = join(scratch(), 'starter');
  cpSync(inRepository('examples/starter'), folder, { recursive: true });
  const requirement = expect.any(String);
  expect(await loadTask(folder)).toEqual({
    ...{ id: 'starter', format: 'pawl', folder, instruction: expect.any(String) },
    ...{ category: null, tags: [], warnings: [] },
    units: [
      { id: 'words', requirement, needs: [], scope: [], tested: true },
      { id: 'slug', requirement, needs: ['words'], scope: [], tested: true },
    ],
  });
});
