import { expect, test } from 'vitest';
import { applyStep, newStanding } from './standing.js';
import { roundAllowanceMs, stopAfterRound } from './stop-rules.js';

const limits = { rounds: 3, agentTimeMs: 1000, roundTimeMs: null, budget: {} };
const begin = { type: 'round-started' };
const round = (...steps) => [begin, ...steps, { type: 'round-ended' }];
const ran = (roundMs) => ({ type: 'ran', roundMs });
const leaving = (unclaimed) => ({ type: 'claimed', unclaimed });
const snapshot = { type: 'snapshot', trigger: 'round-end', content: 'files' };
const edit = round(snapshot, { type: 'checkpoint' });
const idle = round(snapshot, { type: 'unchanged' });

function standingAfter(...steps) {
  const standing = newStanding();
  for (const step of [{ type: 'started', unclaimed: 2 }, ...steps.flat()]) {
    const numbers = { round: standing.rounds + 1, checkpoint: standing.checkpoints, snapshot: standing.seq - 1 };
    applyStep(standing, { ...numbers, ...step });
  }
  return standing;
}

test.each([
  ['before the first round', [], null],
  ['in an open round', [begin, leaving(0), ran(2000)], null],
  ['with all claimed, even out of time', [round(leaving(0), ran(2000))], 'claimed'],
  ['with the time used up over two rounds', [round(ran(400)), round(ran(600))], 'time'],
  ['with a millisecond left', [round(ran(500), ran(999))], null],
  ['after one idle round', [edit, idle], null],
  ['after two idle rounds, even at the last', [edit, idle, idle], 'stalled'],
  ['after idle rounds with an edit between', [idle, edit, idle], 'rounds'],
  ['after a round that only claims', [idle, round(leaving(1))], null],
])('the reason to stop %s', (_, steps, reason) => {
  expect(stopAfterRound(standingAfter(...steps), limits)).toBe(reason);
});

test('0 rounds is no limit', () => {
  expect(stopAfterRound(standingAfter(edit, edit, edit, edit), { ...limits, rounds: 0 })).toBeNull();
});

test('a round may use what the earlier rounds left, up to its own limit', () => {
  const standing = standingAfter(round(ran(300)), begin, ran(100));
  const allowances = [null, 900, 200].map((roundTimeMs) => roundAllowanceMs(standing, { ...limits, roundTimeMs }));
  expect(allowances).toEqual([700, 700, 200]);
});

test('with shared time, a round gets what is left divided by the rounds that are left', () => {
  const second = { rounds: 2, agentMs: 250, round: { ranMs: 50 } };
  expect(roundAllowanceMs(second, { ...limits, sharesTime: true })).toBe(400);
});
