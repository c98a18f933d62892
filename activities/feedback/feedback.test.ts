import { expect, test } from 'vitest';
import { isolatedFailureText } from '../../checks/failure-text.js';
import { inAgentsWords } from './released.js';
import { feedbackWarnings } from './warnings.js';

test.each([
  ['TAP', 'adds', 'not ok 1 - adds\n  got: 3\nSECRET print\nnot ok 2 - SECRET'],
  ['nested TAP', 'sum > adds', '  not ok 1 - adds\n    got: 3\n  # Subtest: SECRET\n  not ok 2 - SECRET'],
  ['node:test', 'adds', '✖ adds (1ms)\n  got: 3\n\n▶ SECRET\n  ✖ x'],
  ['pytest', 't.py::test_adds', '___ test_adds ___\nE got: 3\n_ test_SECRET_with_a_long_name _\nE SECRET'],
  ['Go', 'p > TestAdds', '=== RUN   TestAdds\n    got: 3\n--- FAIL: TestAdds (0s)\n=== RUN   TestSECRET\n    SECRET'],
  ['quiet Go', 'p > TestAdds', '--- FAIL: TestSECRET (0s)\n    SECRET\n--- FAIL: TestAdds (0s)\n    got: 3\nFAIL'],
  ['cargo', 'adds', '---- adds stdout ----\ngot: 3\n\n---- SECRET stdout ----\nSECRET'],
  ['JUnit', 'A > adds', '[failed] SECRET > adds\nSECRET\n[failed] A > adds\ngot: 3\n[failed] SECRET\nSECRET'],
])("a shared %s log gives one test's lines, and none of its neighbours'", (_, name, log) => {
  const text = isolatedFailureText(log, name, ['SECRET']);
  expect(text).toContain('got: 3');
  expect(text).not.toContain('SECRET');
});

test.each(['sealed > adds', 'also adds', 'sealed > adds #2'])('nothing is shown where %s could be meant', (other) => {
  expect(isolatedFailureText('not ok 1 - adds\n  SECRET\nnot ok 2 - adds\n  got: 3', 'own > adds', [other])).toBeNull();
});

test('a unit goes by its slug, or by no name if it has no requirement', () => {
  const unit = { id: 'pr_12', slug: 'parser', requirement: 'Parse.' };
  expect(inAgentsWords('pr_12 > pr_123', unit)).toBe('parser > pr_123');
  expect(inAgentsWords('pr_12 > x', { ...unit, requirement: null })).toBe('other > x');
});

test('a tier that will tell nothing is warned of', () => {
  const [task, settings] = [
    { id: 't', build: 'make', lint: 'lint' },
    { feedback: ['compile', 'lint'], loop: 'goal' },
  ];
  expect(feedbackWarnings(task, settings)).toEqual([]);
  expect(feedbackWarnings({ id: 't', build: null }, { ...settings, feedback: ['status'] })).toEqual([]);
  expect(feedbackWarnings({ id: 't', build: null }, settings).join()).toMatch(/no `build`.*no `lint`/);
  expect(feedbackWarnings(task, { ...settings, loop: 'dynamic' }).join()).toMatch(/workers/);
});
