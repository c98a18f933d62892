import { expect, test } from 'vitest';
import { Leak, LeakFinder } from './leaks.js';

const BASE = 'def old(n):\n    return n * 2 + 1\n';
const GOLD = `${BASE}
def by_step(n, step, least, most):
    """Rounds a number to the nearest multiple of its step, and no further."""
    if step == 0:
        raise ValueError("the step must not be zero, or nearly zero")
    return round(n / step) * step
def twice(n, step, least, most):
    return 2 * by_step(n, step, least, most)
def half(n): return n // 2
`;

test.each([
  ['It is `return round(n/step)*step`.', true],
  ['```\nreturn n // 2\n```', true],
  ['Add `by_step(n, step, least, most)`.', false],
  ['Rounds a number to the nearest multiple of its step, and no further.', false],
  ['It must `raise ValueError("the step must not be zero, or nearly zero")`.', false],
  ['Keep `return n * 2 + 1`.', false],
])('%s', async (prose, isLeak) => {
  const finder = await LeakFinder.between(new Map([['a.py', BASE]]), new Map([['a.py', GOLD]]));
  const check = () => finder.refuseLeaks(prose);
  if (isLeak) expect(check).toThrow(Leak);
  else expect(check).not.toThrow();
});
