import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACTIONS, reviseGuidance } from './guidance-edits.js';
import { judgeVersion, withoutRepeats } from './guidance-probes.js';
import { asBullet, renderGuidance, withinLimit } from './guidance.js';

const START = [{ title: 'Commands', bullets: ['Run the tests with `npm test`.', 'Lint with `eslint`.'] }];
const add = (content: string) => ({ section: 'Notes', action: 'add', content });
const bullets = ({ guidance }) => guidance.flatMap((section) => section.bullets);
const outcomes = ({ edits }) => edits.map(({ outcome }) => outcome);

test('modify replaces the bullet that it quotes or resembles, and never appends', () => {
  const modified = (edit) => reviseGuidance(START, [{ section: '## commands', action: 'modify', ...edit }], []);
  const content = 'Run the tests with `npm test -- FILE`.';
  for (const edit of [{ content }, { content, target: '- Run the tests' }])
    expect(bullets(modified(edit))).toEqual([content, 'Lint with `eslint`.']);
  expect(modified({ content, target: 'No such advice' })).toMatchObject({
    guidance: START,
    edits: [{ outcome: 'no-match' }],
  });
});

test('the diagnosis goes first, and graders can neither crowd it out nor undo it', () => {
  const diagnosis = [add('Read `a.ts` first.'), { section: 'Commands', action: 'remove', content: 'Lint with eslint' }];
  const undoing = [{ section: 'Notes', action: 'remove', content: 'Read `a.ts` first.' }, add('Lint with `eslint`.')];
  const revision = reviseGuidance(START, diagnosis, [...undoing, ...['a', 'b', 'c', 'd', 'd'].map(add)]);
  expect(bullets(revision)).toEqual(['Run the tests with `npm test`.', 'Read `a.ts` first.', 'd', 'a', 'b']);
  expect(outcomes(revision).slice(3)).toEqual('duplicate overruled overruled applied applied over-limit'.split(' '));
});

test('generic bullets give way before specific ones', () => {
  const specific = Array.from({ length: 6 }, (_, index) => `See src/${index}.ts `.padEnd(490, 'x'));
  const generic = 'Write clean code, and think with care before you act.';
  expect(withinLimit([{ title: 'Notes', bullets: [generic, ...specific] }]).dropped).toEqual([generic]);
});

test('whatever the edits, five at most apply, the file fits, and what the diagnosis adds is in it', () => {
  const text = fc.oneof(
    fc.constantFrom('', 'Commands', ...START[0].bullets),
    fc.string({ unit: 'binary', maxLength: 400, size: 'max' }),
    fc.lorem({ maxCount: 120, size: 'max' }),
  );
  const edit = fc.record({
    section: text,
    action: fc.constantFrom(...ACTIONS),
    content: text,
    target: fc.option(text),
  });
  const additions = fc.array(fc.record({ section: text, action: fc.constant('add'), content: text }), { maxLength: 5 });
  const rounds = fc.array(fc.tuple(additions, fc.array(edit)), { minLength: 1, maxLength: 5 });
  const property = fc.property(rounds, (rounds) => {
    let guidance = START;
    for (const [diagnosis, graders] of rounds) {
      const before = renderGuidance(guidance);
      const revision = reviseGuidance(guidance, diagnosis, graders);
      expect(renderGuidance(guidance)).toBe(before);
      ({ guidance } = revision);
      expect(renderGuidance(guidance).length).toBeLessThanOrEqual(3000);
      expect(renderGuidance(guidance)).toMatch(/^(?:### .+\n(?:- .+\n)+\n?)*$/);
      expect(new Set(bullets(revision)).size).toBe(bullets(revision).length);
      const applied = revision.edits.filter(({ outcome }) => outcome === 'applied');
      expect(applied.length).toBeLessThanOrEqual(5);
      expect(outcomes(revision).slice(0, diagnosis.length)).not.toContain('over-limit');
      for (const { content } of applied.filter(({ source }) => source === 'diagnosis'))
        expect(bullets(revision)).toContain(asBullet(content));
    }
  });
  fc.assert(property, { seed: 9, numRuns: 60 });
});

test('a version is judged only on the probes that were graded under both', () => {
  expect(judgeVersion([1, 0.5, null], [null, 1, 0])).toMatchObject({ verdict: 'unjudged', probes: 1 });
  expect(judgeVersion([1, 0.5], [null, 1])).toEqual({ verdict: 'worse', probes: 1, score: 0.5, parentScore: 1 });
  expect(judgeVersion([0.3, 0.2, 0.1], [0.1, 0.2, 0.3]).verdict).toBe('kept');
  expect(judgeVersion([], [])).toEqual({ verdict: 'unjudged', probes: 0, score: null, parentScore: null });
});

test('a probe that was written before is left out, however it is spelt', () => {
  const [old, ...written] = ['Sum is off.', 'SUM is  off!', 'Mean is off.', 'mean is off'].map((report) => ({
    report,
  }));
  expect(withoutRepeats(written, [old])).toEqual([{ report: 'Mean is off.' }]);
});
