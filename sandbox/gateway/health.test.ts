import { afterAll, expect, test, vi } from 'vitest';

vi.useFakeTimers();
const { Health } = await import('./health.js');
afterAll(() => void vi.useRealTimers());

function afterAnAnswerBeside(stuck) {
  const [holds, overdue] = [[], []];
  const health = new Health({
    maxWaitMs: 120_000,
    onHold: (reason) => holds.push(reason),
    onOverdue: (reason) => overdue.push(reason),
  });
  health.hold(stuck, '503');
  health.ended({}, null);
  return { health, holds, overdue };
}

test('a side call that fails for longer than --max-wait is no outage while other calls are answered', () => {
  const side = {};
  const { health, holds, overdue } = afterAnAnswerBeside(side);
  for (let turn = 0; turn < 10; turn++) {
    const main = {};
    health.hold(side, '503');
    health.progressed(main, true);
    vi.advanceTimersByTime(45_000);
    health.progressed(main, false);
    health.ended(main, null);
  }
  expect([holds, overdue, health.starved]).toEqual([['503', null], [], false]);
});

test('the main call is held again when only a side call was answered', () => {
  const { health, holds, overdue } = afterAnAnswerBeside({});
  vi.advanceTimersByTime(31_000);
  expect([holds, health.starved]).toEqual([['503', null, '503'], true]);
  vi.advanceTimersByTime(121_000);
  expect(overdue).toEqual(['503']);
});
