import { describe, expect, test } from 'vitest';
import { PROTOCOLS } from './model/scripted.js';
import { modelServer, type Move } from './model/server.js';
import { needsBubblewrap } from './needs.js';
import { makeTask, run } from './pawl.js';
import { SOLVE_A } from './tiny-agent.js';

/** The first run of each fetches its program. */
const timeout = 600_000;

describe.each([
  { agent: 'claude-code', model: 'claude-sonnet-4-5' },
  { agent: 'codex', model: 'gpt-5.5' },
  { agent: 'qwen-code', model: 'gpt-4.1' },
])('the real $agent', ({ agent, model }) => {
  const flags = ['--sandbox', 'bubblewrap', '--agent', agent, '--model', model, '--rounds', '1'];

  test('ends as an error on an unknown model', { timeout }, async (context) => {
    needsBubblewrap(context);
    const error = { type: 'not_found_error', code: 'model_not_found', message: 'No such model.' };
    const { env } = await modelServer(PROTOCOLS, () => ({ fail: 404, body: { type: 'error', error } }));
    const { trial, stderr } = await run(makeTask({ a: [] }), flags, { env });

    expect(trial, stderr).toMatchObject({ outcome: 'error', error: expect.stringContaining('404 No such model') });
  });

  test('rides out a stalled stream', { timeout }, async (context) => {
    needsBubblewrap(context);
    const moves: Move[] = [{ stall: true }, { shell: SOLVE_A }];
    const { env } = await modelServer(PROTOCOLS, ({ hasTools }) => (hasTools && moves.shift()) || { say: 'Done.' });
    const { trial, stderr } = await run(makeTask({ a: [] }), flags, { env: { ...env, PAWL_STALL_TIMEOUT: '3s' } });

    expect(trial, stderr).toMatchObject({ outcome: 'resolved', metrics: { rounds: 1 } });
  });
});
