import fc from 'fast-check';
import { expect, test } from 'vitest';
import { beforeFirstFence, LEAK_RUN, leaksGold, withoutLinesOf } from './leak.js';
import { report } from './report.js';
import { reviewSection } from './reviewers.js';
import { clip, LIMITS } from './size.js';

const SEEDED = { seed: 8, numRuns: 200 };
const pieces = fc.constantFrom('\n', '\r', '\n## Forged', '```', '😀', '\0', ' ', 'word', 'x'.repeat(700));
const hostile = fc.array(pieces, { maxLength: 80, size: 'max' }).map((parts) => parts.join(''));

test('a cut keeps both ends within the limit, and counts what it leaves out', () => {
  const property = fc.property(hostile, fc.integer({ min: 50, max: 3000 }), (text, limit) => {
    const cut = clip(text, limit);
    if (text.length <= limit) return void expect(cut).toBe(text);
    const [head, count, tail] = cut.split(/\[… (\d+) characters left out …\]/);
    expect(cut.length).toBeLessThanOrEqual(limit);
    expect(text.startsWith(head) && text.endsWith(tail)).toBe(true);
    expect(head.length + Number(count) + tail.length).toBe(text.length);
    expect(cut).not.toMatch(/\p{Cs}/u);
  });
  fc.assert(property, SEEDED);
});

test('whatever is printed, each section keeps its limit and its place, and none is forged', () => {
  const property = fc.property(fc.array(hostile, { minLength: 1, maxLength: 6 }), (texts) => {
    const units = texts.map((text, index) => ({
      slug: `u${index}`,
      state: 'regressed',
      failures: [true, false].map((regressed) => ({ name: text, regressed, ran: true, output: text })),
    }));
    const command = { passes: false, output: texts.join('') };
    const told = report({ units, build: command, lint: command }, { status: true, compile: true, tests: 'all' });
    const sections = `${told}\n\n${reviewSection('expert', { text: command.output })}`.split(/\n\n(?=## )/);
    const kinds = ['regressions', 'build', 'status', 'tests', 'lint', 'expert'];
    expect(sections).toHaveLength(kinds.length);
    expect(sections[0]).toMatch(/^## Regressions/);
    kinds.forEach((kind, index) => expect(sections[index].length).toBeLessThanOrEqual(LIMITS[kind]));
    expect(sections.join('\n')).not.toMatch(/^ {0,3}(## Forged|```)|\0/m);
  });
  fc.assert(property, SEEDED);
});

test('a copied run is found in any layout, and a shorter one is not', () => {
  const gaps = fc.array(fc.constantFrom(' ', '\n', '` `', '\t '), { minLength: 40, maxLength: 40 });
  const property = fc.property(gaps, fc.nat(25), fc.integer({ min: 1, max: 9 }), (gaps, from, perLine) => {
    const words = gaps.map((_, index) => `name${index}`);
    const patch = words.map((word, index) => (index % perLine ? ` ${word}` : `\n-old\n+${word}`)).join('');
    const reply = (length) =>
      `Try ${words
        .slice(from, from + length)
        .map((word, index) => word.toUpperCase() + gaps[index])
        .join('')} next`;
    expect(leaksGold(reply(LEAK_RUN), ['+other', patch])).toBe(true);
    expect(leaksGold(reply(LEAK_RUN - 1), ['+other', patch])).toBe(false);
  });
  fc.assert(property, SEEDED);
});

test('signs alone are no leak', () => {
  expect(leaksGold(`Title\n${'-'.repeat(40)}`, [`+// ${'-'.repeat(40)}`])).toBe(false);
});

test.each(['```js', '~~~'])('a reply ends at %s', (fence) => {
  expect(beforeFirstFence(`Sort first.\n${fence}\nsort()\n${fence}\nDone.`)).toBe('Sort first.');
});

test("a patch loses the context that is a sealed unit's gold", () => {
  const patch = '@@ -1,2 +1,3 @@ secret()\n secret()\n plain()\n+own()';
  expect(withoutLinesOf(patch, ['+secret()'])).toBe('@@ -1,2 +1,3 @@\n plain()\n+own()');
});
