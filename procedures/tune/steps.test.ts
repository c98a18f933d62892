import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { noop } from '../../agents/noop.js';
import { startProcedure } from '../../engine/procedure/start.js';
import { tune } from './index.js';
import { scriptedModel } from '../../e2e/model/scripted.js';
import { scratch } from '../../e2e/scratch.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import { tuneResult } from './result.js';
import { TrialContext } from '../../activities/trial/context.js';
import { FORMATS } from '../../engine/formats.js';

const probes = (report: string) => JSON.stringify({ probes: [{ report, files: [], behaviours: ['Finds it.'] }] });
const graded = (...edits) => JSON.stringify({ grades: [{ grade: 'partial', reason: 'Vague.' }], edits });
const NO_EDITS = '{"diagnosis": "All is well."}';

/** The real steps, with no Temporal between them. */
async function tuned(replies, flags = {}) {
  const model = await scriptedModel(...replies);
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = scratch({ 'a.js': 'one();' });
  execFileSync('git', ['init', '-q', folder]);
  const run = await startProcedure(
    tune,
    { repository: folder, model: 'local-model', out: scratch(), ...flags },
    () => {},
  );
  const trace = run.trace(run.trials()[0]);
  const record = await trace.read();
  const deps = {
    run,
    agents: [noop],
    sandboxes: SANDBOXES,
    formats: FORMATS,
    hostEnv: model.env,
    runCost: { spent: 0, limit: null },
  };
  const steps = await tune.open(await TrialContext.open(deps, run.trials()[0]), new AbortController().signal);
  const append = (...events) => trace.append(record.standing.seq, events);
  for (let next = await steps.next(); next.length > 0; next = await steps.next())
    for (const step of next) await append(...(await steps.run(step)));
  await append({ type: 'ended', stop: 'finished' });
  return tuneResult(await trace.read());
}

test.each([
  ['empty', [''], 4],
  ['repeated', ['Sure!'], 4],
  ['malformed', [...'abcdef'].map((letter) => `{"probes": [${letter}`), 6],
])('a model whose replies are %s costs a few calls, and is reported as that', async (reason, replies, steps) => {
  const unusable = [1, 2].map((iteration) => ({ iteration, step: 'probes', reason }));
  expect(await tuned(replies)).toMatchObject({ stop: 'unusable-replies', version: 0, unusable, usage: { steps } });
});

test('a model that writes the same probe for ever has it tried once', async () => {
  const result = await tuned([probes('Same.')]);
  expect(result).toMatchObject({ stop: 'unusable-replies', usage: { steps: 5 } });
  expect(result.iterations).toMatchObject([{ probes: [{ tries: [{ score: null }] }] }, { repeatedProbes: 1 }]);
});

test('two iterations without change end it', async () => {
  const replies = ['One.', 'Two.'].flatMap((report) => [probes(report), 'A fix.', graded(), NO_EDITS]);
  expect(await tuned(replies)).toMatchObject({ stop: 'unchanged', unusable: [], usage: { steps: 8 } });
});

test('a last version that cannot be judged is not the result', async () => {
  const edit = { section: 'Notes', action: 'add', content: 'Untried.' };
  const result = await tuned([probes('One.'), 'A fix.', graded(edit), NO_EDITS, ''], { iterations: 1 });
  expect(result).toMatchObject({ version: 0, versions: [{}, { verdict: 'unjudged', score: null }] });
  expect(result.guidance).not.toContain('Untried.');
});
