import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { AgentClock } from './agent-clock.js';

test.each([
  ['counts up to the limit once the model speaks', false, 5],
  ['is given back after a stall', true, 0],
])('silence %s', async (_name, stalls, countedMs) => {
  const clock = new AgentClock(0);
  clock.endSilence(true, 5);
  clock.hold('not running', false);
  await setTimeout(30);
  clock.hold('not running', true);
  expect(clock.read()).toBe(0);
  if (stalls) clock.forgiveSilence();
  clock.endSilence(false, 5);
  expect(clock.read()).toBe(countedMs);
});
