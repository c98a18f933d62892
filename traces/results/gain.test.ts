import { expect, test } from 'vitest';
import { gainOf } from './gain.js';
import { TrialRecord } from '../record.js';
import { changeBetween } from '../state/unit-changes.js';

/** `a+ b-` is a report in which a passes and b fails, and `!` is a crash. */
function report(text) {
  const words = text.split(' ').filter((word) => word !== '!');
  const tests = new Map(words.map((word) => [word.slice(0, -1), word.endsWith('+') ? 'passed' : 'failed']));
  return { tests, fault: text.includes('!') ? 'it crashed' : null };
}

function gainBetween(start, end, lockedTests) {
  const units = [{ id: 'u', needs: [], tested: true, lockedTests }];
  const record = new TrialRecord({ type: 'started', task: { units }, settings: {}, unclaimed: 1 });
  const emit = (event) => record.apply({ ...event, seq: record.standing.seq });
  for (const [checkpoint, text] of [start, end].entries()) {
    emit({ type: 'snapshot', trigger: 'commit', tree: text, content: text });
    const change = changeBetween('u', record.line.reports.get(0), report(text));
    const place = { checkpoint, parent: checkpoint ? 0 : null, snapshot: record.standing.seq - 1 };
    emit({ type: 'checkpoint', ...place, units: [change], protectedChanges: [] });
  }
  return gainOf(record);
}

test.for([
  ['what passed at the start is no gain', 'a+ b+ c-', 'a+ b+ c-', 0],
  ['a regression is not counted', 'a+ b-', 'a- b+', 1],
  ['a failed import hid tests', 'file.py-', 'a+ b- c- d-', 0.25],
  ['two failed imports hid one test', 'one.py- two.py-', 'a+', 1],
  ['a crash hides no failure', 'a- b- c- d-', 'a+ !', 0.25],
  ['a crash after the last test costs something', 'a-', 'a+ !', 0.5],
  ['a name that changes is no new test', 'at(0x7f3a10)+ b-', 'at(0x7f9c44)+ b-', 0],
  ['nothing failed at the start', 'a+', 'a-', null],
])('%s', ([, start, end, rate]) => {
  expect(gainBetween(start, end).gainRate).toBe(rate);
});

test('with a lock, only its tests count', () => {
  expect(gainBetween('a+ file.py-', 'a+ b+ extra+', ['a', 'b', 'c'])).toEqual({
    gainRate: 0.5,
    passingAtStart: { units: 0, tests: 1 },
  });
});
