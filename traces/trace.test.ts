import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../dags/input-error.js';
import { scratch } from '../e2e/scratch.js';
import { FileJournal } from './journals/journal.js';
import { Trace } from './trace.js';
import { trialResult } from './results/trial-result.js';
import { runFolders } from '../engine/folders/run-folders.js';

const HASH = '0'.repeat(64);
const unit = { id: 'café', needs: [], tested: true };
const task = { id: 'task', stored: HASH, digest: HASH, category: null, tags: [], units: [unit] };
const limits = { rounds: 0, agentTimeMs: 1, roundTimeMs: null, pollMs: 0, recheck: 1 };
const agent = { agent: 'noop', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [] };
const change = { unit: 'café', passed: ['adds 🙂'], fault: null };
const EVENTS = [
  { type: 'started', format: 1, task, attempt: 1, settings: { ...limits, ...agent }, unclaimed: 1 },
  { type: 'snapshot', trigger: 'start', tree: HASH, content: HASH },
  { type: 'checkpoint', checkpoint: 0, parent: null, snapshot: 1, units: [change], protectedChanges: [] },
  { type: 'ended', stop: 'claimed' },
];

const lineOf = (event, seq) => JSON.stringify({ seq, at: '2026-01-05T09:30:00.000Z', ...event });
const textOf = (events) => events.map((event, seq) => `${lineOf(event, seq)}\n`).join('');
const fileOf = (text) => join(scratch({ 'trace.jsonl': text }), 'trace.jsonl');
const open = (file) => new Trace(new FileJournal(file));
const resultIn = async (file) => trialResult(await open(file).read());
const eventsIn = (file) => readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse);

test('a last line that is torn at any byte is written again, once', async () => {
  const file = fileOf('');
  const whole = Buffer.from(textOf(EVENTS.slice(0, 3)));
  for (let cut = Buffer.byteLength(textOf(EVENTS.slice(0, 2))); cut <= whole.length; cut++) {
    writeFileSync(file, whole.subarray(0, cut));
    const trace = open(file);
    expect((await trace.read()).standing.seq).toBe(cut >= whole.length - 1 ? 3 : 2);
    expect(await trace.append(2, EVENTS.slice(2))).toBe(true);
    expect(eventsIn(file)).toMatchObject(EVENTS);
  }
});

test('a reader follows a file that grows a byte at a time, and keeps count of its lines', async () => {
  const file = fileOf(textOf(EVENTS.slice(0, 2)));
  const heard = [];
  const trace = new Trace(new FileJournal(file), ({ seq }) => heard.push(seq));
  for (const byte of Buffer.from(`${lineOf(EVENTS[2], 2)}\r\n${lineOf(EVENTS[3], 3)}\n`)) {
    appendFileSync(file, Buffer.of(byte));
    await trace.read();
  }
  expect(heard).toEqual([0, 1, 2, 3]);
  appendFileSync(file, 'damage\n');
  await expect(trace.read()).rejects.toThrow(`${file}:5: `);
});

test('a retried append writes only what is missing, in this process or a new one', async () => {
  const file = fileOf('');
  const trace = open(file);
  const first = EVENTS.slice(0, 2);
  expect(await Promise.all([trace.append(0, first), trace.append(0, first)])).toEqual([true, true]);
  expect(await open(file).append(1, EVENTS.slice(1))).toBe(true);
  expect(await trace.append(2, EVENTS.slice(2))).toBe(true);
  expect(eventsIn(file)).toMatchObject(EVENTS);
});

test.each([
  ['differs from what is there', 1, [{ ...EVENTS[1], trigger: 'timed' }, EVENTS[2]]],
  ['leaves a gap', 3, [EVENTS[3]]],
])('an append that %s is refused', async (_, seq, events) => {
  const text = textOf(EVENTS.slice(0, 2));
  const file = fileOf(text);
  expect(await open(file).append(seq, events)).toBe(false);
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test('a malformed event is never written', async () => {
  const file = fileOf(textOf(EVENTS.slice(0, 1)));
  await expect(open(file).append(1, [EVENTS[1], { type: 'ended', stop: 'bored' }])).rejects.toThrow('stop: ');
  expect(eventsIn(file)).toHaveLength(1);
});

test.each([
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['blank lines', (text) => `\n${text.replaceAll('\n', '\n \n')}\t`],
  ['no final newline', (text) => text.trimEnd()],
  ['a line longer than one read', (text) => text.replace('"seq":1', `${' '.repeat(200_000)}"seq":1`)],
])('a trace with %s reads the same, and can be carried on', async (_, resave) => {
  const expected = await resultIn(fileOf(textOf(EVENTS)));
  expect(expected.outcome).toBe('resolved');
  expect(await resultIn(fileOf(resave(textOf(EVENTS))))).toEqual(expected);

  const file = fileOf(resave(textOf(EVENTS.slice(0, 3))));
  await open(file).append(3, EVENTS.slice(3));
  expect(await resultIn(file)).toEqual(expected);
});

const replacing = (seq, event) => textOf(EVENTS.with(seq, event));
const withUnits = (...units) => replacing(0, { ...EVENTS[0], task: { ...task, units } });
const stranger = { ...change, unit: 'tea' };

test.each([
  ['broken JSON after a blank line', textOf(EVENTS).replace('\n{', '\n\n{{'), 3, 'JSON'],
  ['a bare value', `${textOf(EVENTS)}null\n`, 5, 'expected object'],
  ['a wrong field', replacing(1, { ...EVENTS[1], tree: 7 }), 2, 'tree: '],
  ['a lost line', textOf(EVENTS).split('\n').toSpliced(1, 1).join('\n'), 2, 'event 2, where 1 is due'],
  ['no header', textOf(EVENTS.slice(1)), 1, 'begins with a "started" event'],
  ['a header that is not event 0', `${lineOf(EVENTS[0], 4)}\n`, 1, 'event 4, where 0 is due'],
  ['two headers', replacing(1, EVENTS[0]), 2, 'starts only once'],
  ['a unit listed twice', withUnits(unit, unit), 1, 'lists a unit twice'],
  ['an unknown prerequisite', withUnits({ ...unit, needs: ['tea'] }), 1, 'no unit "tea"'],
  ['an unknown unit in a checkpoint', replacing(2, { ...EVENTS[2], units: [stranger] }), 3, 'no unit "tea"'],
  ['an unknown unit in the end state', replacing(3, { type: 'end-state', units: [stranger] }), 4, 'no unit "tea"'],
  ['an unknown parent', replacing(2, { ...EVENTS[2], parent: 5 }), 3, 'out of order'],
  ['an unknown snapshot', replacing(2, { ...EVENTS[2], snapshot: 0 }), 3, 'not a snapshot'],
  ['"unchanged" before any checkpoint', replacing(2, { type: 'unchanged', snapshot: 1 }), 3, 'no checkpoint'],
  ['time outside a round', replacing(3, { type: 'ran', roundMs: 5 }), 4, 'no round is open'],
  ['UTF-16', Buffer.from(`\uFEFF${textOf(EVENTS)}`, 'utf16le'), 1, 'UTF-8'],
  ['Latin-1', Buffer.from(textOf(EVENTS), 'latin1'), 1, 'UTF-8'],
])('a trace with %s is refused, by file and line', async (_, text, line, reason) => {
  const file = fileOf(text);
  const refusal = await resultIn(file).catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal.message).toContain(`${file}:${line}: `);
  expect(refusal.message).toContain(reason);
});

test('a newer format asks for a newer Pawl, and does not blame the file', async () => {
  const file = fileOf('{"format":2,"kind":"unheard of"}\n');
  await expect(resultIn(file)).rejects.toThrow(new InputError(`${file}:1: format 2 needs a newer Pawl. Upgrade it.`));
});

test('an empty trace is refused', async () => {
  await expect(resultIn(fileOf('\n'))).rejects.toThrow('missing or empty');
});

test('a run folder scores its trials by task, and then by the number of the attempt', async () => {
  const addresses = ['trials/a/2', 'trials/a/10', 'trials/b/1'];
  const traces = Object.fromEntries(addresses.map((address) => [`${address}/trace.jsonl`, textOf(EVENTS)]));
  const run = runFolders.existing(scratch({ ...traces, 'trials/.DS_Store': '', 'trials/a/notes/todo': '' }));
  expect(run.trials()).toEqual(addresses);
  expect((await run.score()).summary).toMatchObject({ trials: 3, resolved: 3 });
  expect(() => runFolders.existing(scratch())).toThrow('holds no trials');
  expect(() => runFolders.existing(join(scratch(), 'nowhere'))).toThrow('no such folder');
});
