import { expect, it } from 'vitest';
import { anthropic } from './model/anthropic.js';
import { gemini } from './model/gemini.js';
import { modelServer } from './model/server.js';
import { needs, needsBubblewrap } from './needs.js';
import { makeTask, run } from './pawl.js';

/** The first run of each fetches its program. */
const timeout = 600_000;

it.for([
  { agent: 'claude-code', model: 'claude-opus-4-1' },
  { agent: 'gemini-cli', model: 'gemini-3.5-flash' },
  { agent: 'gemini-cli', model: 'gemini-3-pro-preview' },
])('the real $agent keeps to $model, which it would replace', { timeout }, async ({ agent, model }, context) => {
  needsBubblewrap(context);
  needs(context, 'npm');
  const moves = [{ shell: 'touch a.one a.two; echo done > requirement_patches/a.diff' }];
  const server = await modelServer([anthropic, gemini], ({ results }) => moves[results.length] ?? { say: 'Done.' });
  const flags = ['--sandbox', 'bubblewrap', '--agent', agent, '--model', model];
  const { trial, stderr } = await run(makeTask({ a: [] }), flags, { env: server.env });

  expect(trial.outcome, stderr).toBe('resolved');
  expect(Object.keys(trial.metrics.usageByModel)).toEqual([model]);
});
