import { expect, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { Jobs } from '../../traces/state/jobs.js';
import { RunFolder } from '../../traces/run-folder.js';
import { contextsOf } from './contexts.js';
import { fromJudging } from './judgings.js';
import { fromTrial } from './trials.js';
import { runFolders } from '../folders/run-folders.js';

const say = (text, more = {}) => ({ type: 'message', text, ...more });
const call = (id) => ({ type: 'tool-call', id, name: 'sh', input: {} });
const result = (id, valid) => ({ type: 'tool-result', id, output: 'out', failed: false, valid });
const context = (prompt) => ({ type: 'context', system: 'S', prompt, tools: [] });
const contents = ({ messages }) => messages.map(({ content }) => content);

async function all(found) {
  const list = [];
  for await (const one of found) list.push(one);
  return list;
}

test("a compaction begins a conversation, and neither a subagent's words nor an unanswered call is in one", () => {
  const acts = [call('a'), result('a', undefined), say('Mine.', { subagent: 'a' }), { type: 'compaction' }];
  const contexts = contextsOf('Go.', [...acts, call('b'), result('b', true), call('cut off')]);
  expect(contexts.map(contents)).toEqual(Array(2).fill(['Go.', '', 'out']));
  expect(contexts.map(({ allValid }) => allValid)).toEqual([false, true]);
});

test('giving up marks every context of that requirement, and no other', () => {
  const acts = [context('1'), say('a'), context('2'), say('b'), { type: 'compaction' }, context('3'), say('c')];
  const contexts = contextsOf('Go.', [...acts, { type: 'gave-up' }, context('4'), say('d')]);
  expect(contexts.map(({ gaveUp }) => gaveUp)).toEqual([false, true, true, false]);
  expect(contents(contexts[2])).toEqual(['S', '3', 'c']);
});

test('a resumed session is one conversation, and work that was sent back is left out', async () => {
  const files = ['s1', 's1', 's2', 's3', 's4'].flatMap((id, index) => {
    const lines = [
      { type: 'thread.started', thread_id: id },
      { type: 'item.completed', item: { id: 'i', type: 'agent_message', text: `A${index + 1}` } },
    ];
    return [
      [`t/rounds/${index + 1}/stream.jsonl`, lines.map((line) => `${JSON.stringify(line)}\n`).join('')],
      [`t/rounds/${index + 1}/prompt.md`, `P${index + 1}`],
    ];
  });
  const run = new RunFolder(scratch(Object.fromEntries(files)));
  const jobs = new Jobs();
  ['refused', 'conflict', 'kept'].forEach((verdict, index) => jobs.byRound.set(index + 3, { closed: { verdict } }));
  const record = {
    ...{ jobs, undone: new Map(), header: { settings: { agent: 'codex' } } },
    ...{ standing: { stop: 'claimed', rounds: 5 }, line: { ledger: { frontier: { resolved: true } } } },
  };
  run.trace = () => ({ read: async () => record });
  const found = await all(fromTrial(run, 't', { resolved: true }));
  expect(found.flatMap(({ chat }) => (chat ? [contents(chat)] : []))).toEqual([
    ['P1', 'A1', 'P2', 'A2'],
    ['P5', 'A5'],
  ]);

  // In a replay, the answers before the last were thrown away.
  record.header.replay = {};
  const replayed = await all(fromTrial(run, 't', { resolved: true }));
  expect(replayed.flatMap(({ chat }) => (chat ? [contents(chat)] : []))).toEqual([['P5', 'A5']]);
});

test('judgings are chosen by their labels and their calls', async () => {
  const run = await runFolders.create(scratch());
  const transcript = (problem) =>
    run.store.blobs.putJson({
      system: 'Judge.',
      messages: [
        { role: 'user', text: 'Look.', images: [{ mediaType: 'image/png', base64: 'AA' }] },
        { role: 'assistant', text: '', toolCalls: [{ id: 'v', name: 'verdict', input: { score: 0 }, problem }] },
      ],
    });
  const [good, bad] = [await transcript(null), await transcript('Malformed.')];
  const rows = [
    [0, 0, good],
    [0, 2, good],
    [null, 0, good],
    [null, null, good],
    [2, 2, null],
    [0, 0, bad],
  ];
  const record = {
    header: { judging: { criteria: rows.map(([label], index) => ({ metric: `m${index}`, label })) } },
    notesOf: () => rows.map(([, score, transcript], criterion) => ({ criterion, pass: 0, score, transcript })),
  };
  const chosen = async (choice) => (await all(fromJudging(run, record, choice))).filter(({ chat }) => chat);
  expect((await chosen({})).map(({ source }) => source)).toEqual(['m0', 'm1', 'm2', 'm5']);
  expect(await chosen({ agreeing: true, validCalls: true })).toMatchObject([
    {
      source: 'm0',
      chat: {
        messages: [
          { role: 'system', content: 'Judge.' },
          { role: 'user', content: [{ text: 'Look.' }, { image_url: { url: 'data:image/png;base64,AA' } }] },
          { role: 'assistant', tool_calls: [{ function: { name: 'verdict', arguments: '{"score":0}' } }] },
        ],
      },
    },
  ]);
});
