import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterFault, afterPrompt, afterStop, newSession, versionsUpTo } from './session.js';

const version = (tree) => ({ hash: tree, tree, subject: '' });
const trees = ({ versions }) => versions.map(({ tree }) => tree).join(' ');
const start = () => newSession(version('start'), { accept: null });
const stop = (session, tree, blocking = [], files = { accept: null }) =>
  afterStop(session, {
    versions: versionsUpTo(session, version(tree)),
    blocking,
    isSound: blocking.length === 0,
    files,
  });

test('whatever an agent does, it is let go in the end, and its baseline stays', () => {
  fc.assert(
    fc.property(fc.array(fc.subarray(['a', 'b', 'c', 'd']), { maxLength: 40, size: 'max' }), (stops) => {
      let [session, inARow] = [start(), 0];
      for (const [at, blocking] of stops.entries()) {
        const next = stop(session, `t${at}`, blocking);
        [session, inARow] = [next.session, next.isBlocked ? inARow + 1 : 0];
        expect(inARow).toBeLessThan(8);
        expect(session.versions.length).toBeLessThanOrEqual(10);
        expect([session.versions[0].tree, session.versions.at(-1).tree]).toEqual(['start', `t${at}`]);
      }
    }),
    { seed: 19 },
  );
});

test('the same findings block three times, and a new one blocks again', () => {
  let session = start();
  const blocked = [['a'], ['a'], ['a'], ['a'], ['a'], ['a', 'b']].map((blocking, at) => {
    const next = stop(session, `t${at}`, blocking);
    session = next.session;
    return next.isBlocked;
  });
  expect(blocked).toEqual([true, true, true, false, false, true]);
});

test('the last sound stop stays an obligation, and going back to it takes back what came since', () => {
  const sound = stop(stop(start(), 'one').session, 'two').session;
  const lost = stop(sound, 'three', ['a']).session;
  expect([trees(sound), trees(lost)]).toEqual(['start two', 'start two three']);
  expect(trees({ versions: versionsUpTo(lost, version('two')) })).toBe('start two');
});

test("after a fault, the user's repair of the settings counts, and the baseline stays", () => {
  const repaired = afterPrompt(afterFault(start(), { accept: 'typo' }), version('two'), { accept: 'mended' });
  expect([repaired.trusted, trees(repaired)]).toEqual([{ accept: 'mended' }, 'start']);
});

test("only what changes while the agent is idle is the user's", () => {
  const agents = { accept: 'by the agent' };
  const working = stop(start(), 'one', ['a'], agents).session;
  expect(afterPrompt(working, version('two'), { accept: 'later' })).toEqual(working);
  const idle = stop(start(), 'one', [], agents).session;
  expect(afterPrompt(idle, version('one'), agents).trusted).toEqual({ accept: null });
  const edited = afterPrompt(idle, version('pulled'), { accept: 'by the user' });
  expect([edited.trusted, trees(edited)]).toEqual([{ accept: 'by the user' }, 'pulled']);
});
