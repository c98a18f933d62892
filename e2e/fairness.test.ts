import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { chat } from './model/chat.js';
import { modelServer } from './model/server.js';
import { needs } from './needs.js';
import { LOCAL, makeTask, pawl } from './pawl.js';
import { scratch } from './scratch.js';

const CLAMP = `exports._clampTo = function (value, least, most) {
  if (least > most) throw new RangeError('the bounds are crossed');
  return Math.min(most, Math.max(least, value));
};
`;
const CLAMP_TEST = `const assert = require('node:assert');
const { _clampTo } = require('./clamp.js');
assert.throws(() => _clampTo(1, 3, 2), /bounds are crossed/);
`;

function clampTask(requirement: string, settings = {}, files = {}) {
  const patch = `--- /dev/null\n+++ b/clamp.js\n@@ -0,0 +1,4 @@\n${CLAMP.replace(/^(?=.)/gm, '+')}`;
  const task = { test: 'node clamp.test.js', results: 'exit-code', ...settings };
  return makeTask({ clamp: { requirement } }, task, {
    'gold/clamp.diff': patch,
    'hidden/clamp.test.js': CLAMP_TEST,
    ...files,
  });
}

async function check(task: string, flags: string[] = LOCAL) {
  const { exitCode, stdout } = await pawl(['check', task, '--repeat', '1', '--json', ...flags]);
  return { exitCode, ...JSON.parse(stdout) };
}

test('what the agent cannot know is a warning, which fails only a strict check', async () => {
  const task = clampTask('Add clamp.');
  const [lenient, strict] = await Promise.all([
    check(task),
    pawl(['check', clampTask('Add clamp.'), '--strict', ...LOCAL]),
  ]);
  expect(lenient).toMatchObject({
    exitCode: 0,
    faults: [],
    warnings: [
      { task: 'task', unit: 'clamp', kind: 'unseen-name', value: '_clampTo' },
      { kind: 'unseen-text', value: 'the bounds are crossed' },
      { kind: 'short-requirement' },
    ],
  });
  expect(strict.exitCode).toBe(1);
  expect(strict.stdout).toContain('unseen-name: clamp.test.js needs the name `_clampTo`');
});

const FAIR = 'clamp.js exports _clampTo(value, least, most), which may throw "the bounds are crossed".';

test('gold and hidden tests are found in the base and in what setup leaves', async () => {
  const source = scratch({ 'clamp.js': CLAMP });
  const setup = `cp -r ${source} "$HOME/cache"`;
  const { warnings } = await check(
    clampTask(FAIR, { setup }, { 'base/old/notes.txt': CLAMP_TEST.replaceAll("'", '"') }),
  );
  expect(warnings).toMatchObject([
    { unit: null, kind: 'tests-visible', message: expect.stringContaining("the agent's files: old/notes.txt") },
    { unit: 'clamp', kind: 'gold-visible', message: expect.stringContaining('`setup` leaves: ~/cache/clamp.js') },
  ]);
});

test('carve closes its gaps, and keeps a model’s text unless it quotes gold', async (context) => {
  needs(context, 'pytest');
  const library = scratch({
    'lib.py': `def half(n):\n    if n < 0:\n        raise ValueError(f"{n} is below zero")\n    return n // 2\n`,
    'other.py': 'def area(width, height):\n    return width * height + 0\n',
    'test_lib.py': `import lib, other, pytest
def test_half():
    with pytest.raises(ValueError, match="below zero"): lib.half(-1)
def test_area(): assert other.area(2, 3) == 6
`,
  });
  const { env } = await modelServer([chat], ({ prompt }) => ({
    say: prompt.includes('def half') ? 'It rounds down.' : 'Write `return width * height + 0`.',
  }));
  const out = join(scratch(), 'task');
  const flags = ['--test', 'pytest', '--setup', 'none', '--units', '2', '--model', 'scripted', ...LOCAL];
  const { exitCode, stderr } = await pawl(['carve', library, '--out', out, ...flags], { env });
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain("keeps its plain requirement: the model's text gave away the implementation");

  const yaml = readFileSync(join(out, 'pawl.yaml'), 'utf8');
  expect(load(yaml).tags).toEqual(['carved', 'model-written']);
  expect(yaml).toContain('It rounds down.');
  expect(yaml).toContain('the error message `{n} is below zero`');
  expect(yaml).not.toContain('width * height');
  expect(await check(out, ['--strict', ...LOCAL])).toMatchObject({ exitCode: 0, warnings: [] });
});
