import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../dags/input-error.js';
import {
  observationFiles,
  resultRow,
  roundHistory,
  runFiles,
  trialFolder,
  utc,
} from '../../../e2e/loopsbench-output.js';
import { scratch, writeFiles } from '../../../e2e/scratch.js';
import { errorOf } from './ending.js';
import { readOutputFolder } from './output-folder.js';
import { readTrialFolder } from './trial-folder.js';

const TRIAL = trialFolder('calc');
const FILES = {
  ...runFiles([resultRow('calc', { é: 'passed' })]),
  [`${TRIAL}/agent-logs/outer_loop_history.jsonl`]: roundHistory([[10, ['é'], []]]),
  [`${TRIAL}/agent_plans/plan.json`]: '{"nodes": ["é"]}\n',
  ...observationFiles(`${TRIAL}/regression/calc`, { 5: { é: 'passed' } }),
};

async function readAll(folder) {
  const output = await readOutputFolder(folder);
  return { output, files: await readTrialFolder(output.trials[0], output.agent, () => undefined) };
}

test("an observation's time is moved from the host's zone to UTC", async () => {
  const { files } = await readAll(scratch(FILES));
  expect(files.observations).toMatchObject([{ at: Date.parse(utc(5)) }]);
});

test('attempts are known by their names, in whatever order they ended', async () => {
  const rows = [3, 1].map((attempt) => resultRow('v1.2', {}, {}, attempt, 3));
  const { trials } = await readOutputFolder(scratch(runFiles(rows, { task_ids: ['v1.2'], n_attempts: 3 })));
  expect(trials.map(({ attempt, row }) => `${attempt} ${row !== null}`)).toEqual(['3 true', '1 true', '2 false']);
});

test('a plan behind a link is not read', async () => {
  const folder = scratch({ ...runFiles([resultRow('calc', {})]), [`${TRIAL}/commands.txt`]: '' });
  symlinkSync(scratch({ 'plan.json': '{"nodes": ["a"]}' }), join(folder, TRIAL, 'agent_plans'));
  expect((await readAll(folder)).files.plan).toBeNull();
});

test.each([
  [[resultRow('..', {})], 'results[0].task_id: expected the name of a folder'],
  [[resultRow('a', {}, { is_resolved: 'false' })], 'results[0].is_resolved: '],
  [[resultRow('a', {}), resultRow('a', {})], 'results[1]: attempt 1 at "a" is listed twice'],
  [[], 'it lists no trial'],
])('bad results are refused by place: %#', async (rows, message) => {
  await expect(readOutputFolder(scratch(runFiles(rows)))).rejects.toThrow(`results.json: ${message}`);
});

test.each([
  [{ is_resolved: null, failure_mode: 'none' }, false],
  [{ is_resolved: null, failure_mode: 'parse_error' }, false],
  [{ is_resolved: null, failure_mode: 'dependency_infrastructure_error' }, true],
  [{ is_resolved: false, failure_mode: 'unknown_agent_error' }, false],
  [{ is_resolved: false, failure_mode: 'agent_startup_error' }, false],
  [{ is_resolved: false, failure_mode: 'agent_startup_error', total_input_tokens: 0, total_output_tokens: 0 }, true],
  [{ is_resolved: true, failure_mode: 'agent_rate_limited' }, false],
])('%j is an error: %s', (ending, isError) => {
  expect(errorOf(resultRow('a', {}, ending), null) !== null).toBe(isError);
});

test('byte-order marks, line ends and blank lines change nothing', async () => {
  const folder = scratch(FILES);
  const clean = await readAll(folder);
  const lineEnd = fc.constantFrom('\n', '\r\n', '\r', '\n\n', '\r\n \r\n');
  const property = fc.asyncProperty(lineEnd, fc.constantFrom('utf8', 'utf16le'), async (end, encoding) => {
    const save = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', end)}`, encoding);
    writeFiles(folder, Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, save(text)])));
    expect(await readAll(folder)).toEqual(clean);
  });
  await fc.assert(property, { seed: 4, numRuns: 30 });
});

test('damage to any file is read, or is an InputError that names the file', async () => {
  const folder = scratch(FILES);
  const damage = fc.record({ at: fc.nat(), cut: fc.nat(20), text: fc.oneof(fc.string(), fc.json()) });
  const property = fc.asyncProperty(fc.constantFrom(...Object.keys(FILES)), damage, async (path, { at, cut, text }) => {
    const [whole, start] = [FILES[path], at % FILES[path].length];
    writeFiles(folder, { ...FILES, [path]: whole.slice(0, start) + text + whole.slice(start + cut) });
    const outcome = await readAll(folder).then(
      ({ output }) => output.trials.length === 1,
      (error) => error instanceof InputError && error.message.startsWith(join(folder, path)),
    );
    expect(outcome).toBe(true);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
