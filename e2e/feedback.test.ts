import { expect, test } from 'vitest';
import { feedbackFor } from '../activities/feedback/index.js';
import { TrialContext } from '../activities/trial/context.js';
import { SANDBOXES } from '../sandbox/providers.js';
import { scriptedModel } from './model/scripted.js';
import { agent, LOCAL, makeTask, roundFile, run, traceOf } from './pawl.js';
import { runFolders } from '../engine/folders/run-folders.js';
import { FORMATS } from '../engine/formats.js';

const FLAGS = [...LOCAL, '--poll', '0'];
const GOLD = 'const total = prices.reduce((sum, price) => sum + price, 0);';
const SEALED_GOLD = 'const vault = keys.filter((key) => key.isSECRET && key.age > 7);';
const SECRETS = /vault|SECRET/;

/** One log for all units, in which the sealed one prints just after a released test has failed. */
const SUITE = `echo 1..8
for test in base.1 cart.1 cart.2 cart.3 cart.4 vault.1 idle.1 old.1; do
  [ $test = vault.1 ] && echo SECRET
  if [ -e $test ]; then echo "ok - $test"; else echo "not ok - $test"; echo "  wanted $test, with $(cat note)"; fi
done
`;

function shop() {
  const unit = (id, more = {}) => ({ match: [`${id}.*`], ...more });
  return makeTask(
    {
      base: unit('base'),
      cart: unit('cart'),
      idle: unit('idle'),
      unclaimable: unit('old'),
      vault: unit('vault', { needs: ['cart'], requirement: 'SECRET' }),
    },
    {
      test: undefined,
      suite: 'sh suite.sh',
      build: 'cat *.hidden; if [ -e broken ]; then echo "broken:1: no such type"; exit 1; fi',
      lint: 'cat *.hidden; echo "note:1: too terse"; exit 1',
    },
    {
      'hidden/suite.sh': SUITE,
      'hidden/vault.hidden': 'SECRET\n',
      'gold/cart.diff': `--- /dev/null\n+++ b/cart.js\n@@ -0,0 +1 @@\n+${GOLD}\n`,
      'gold/vault.diff': `--- /dev/null\n+++ b/vault.js\n@@ -0,0 +1 @@\n+${SEALED_GOLD}\n`,
    },
  );
}

/** Asks for feedback on a finished run, as if it had had other flags. */
async function tell(out, feedback, { unit, model, runCost = { spent: 0, limit: null }, heard = [] } = {}) {
  const folder = await runFolders.open(out);
  const listeners = { log: { warn: (_, text) => heard.push(text) }, onProgress: (text) => heard.push(text) };
  const deps = {
    run: folder,
    agents: [],
    sandboxes: SANDBOXES,
    formats: FORMATS,
    env: {},
    taskFolders: [],
    hostEnv: model?.env ?? {},
    runCost,
  };
  const context = await TrialContext.open({ ...deps, ...listeners }, folder.trials()[0]);
  Object.assign(context.settings, { feedback, feedbackModel: 'claude-sonnet-4-5' });
  context.settings.prices = { 'claude-sonnet-4-5': { input: 3, output: 15 } };
  // Only a LoopsBench task, which needs Docker, has a unit without a requirement.
  for (const unit of context.task.units) if (unit.id === 'unclaimable') unit.requirement = null;
  try {
    const told = await feedbackFor(context, new AbortController().signal, unit);
    expect(told.text + JSON.stringify(model?.requests ?? '')).not.toMatch(SECRETS);
    return told;
  } finally {
    await context.clear({ forGood: true });
  }
}

const headings = (text) => text.match(/(?<=^## ).*/gm);
const asked = (model, call = 0) => JSON.stringify(model.requests[call].body);

test('each tier tells its own part of one run, and nothing of a sealed unit', async () => {
  const rounds = ['touch base.1 cart.1 vault.js; echo stale > note', 'rm base.1; echo fresh > note; claim vault'];
  const { out } = await run(shop(), [...FLAGS, '--rounds', '2', ...agent(...rounds)]);
  const text = async (...tiers) => (await tell(out, tiers)).text;

  expect(await text()).toBe('');
  expect(await text('compile')).toBe('## Build\n\nThe build passes.');
  const lint = await text('lint');
  expect([headings(lint), lint]).toEqual([['Lint'], expect.stringContaining('    note:1: too terse')]);
  const status = await text('status');
  expect(headings(status)).toEqual(['Regressions', 'Status']);
  expect(status).toMatch(/other tests: fails\n.*base.yaml: regressed\n.*cart.yaml: fails/);
  expect(status).not.toMatch(/\d|wanted|unclaimable/);
  const partial = await text('tests-partial');
  expect(partial).toMatch(/^## Regressions[^]*wanted base.1[^]*## Failing tests[^]*wanted cart.3, with fresh/);
  expect(partial).not.toMatch(/cart\.[14]|stale/);
  expect(await text('tests')).toContain('wanted cart.4, with fresh');

  const forWorker = async (unit) => (await tell(out, ['status', 'tests'], { unit })).text.match(/\w+(?=\.yaml)/g);
  expect(new Set(await forWorker('cart'))).toEqual(new Set(['base', 'cart']));
  expect(new Set(await forWorker('vault'))).toEqual(new Set(['base']));

  const novice = await scriptedModel('The cart fails.');
  const runCost = { spent: 0, limit: 5 };
  const restated = await tell(out, ['novice'], { model: novice, runCost });
  expect(headings(restated.text)).toEqual(["A novice's report"]);
  expect(restated.calls).toMatchObject([{ type: 'grader-calls', cost: runCost.spent }]);
  expect(runCost.spent).toBeGreaterThan(0);
  expect(asked(novice)).toMatch(/Make cart.*fresh.*The build passes.*cart.yaml: fails/);
  expect(asked(novice)).not.toMatch(/reduce|wanted/);

  const expert = await scriptedModel(`Write ${GOLD}`, `Add the prices up.\n\`\`\`\n${GOLD}`);
  const reviewed = await tell(out, ['tests-partial', 'expert'], { model: expert });
  expect(reviewed.text).toContain('Add the prices up.');
  expect(reviewed.text).not.toContain('reduce');
  expect(asked(expert)).toMatch(/prices.reduce.*wanted cart.3/);
  expect(asked(expert)).not.toContain('cart.4');

  for (const [reply, why] of [
    [SEALED_GOLD, 'copied from gold'],
    ['```\ncode\n```', 'no usable reply'],
    [' ', 'no usable reply'],
  ]) {
    const heard = [];
    const withheld = await tell(out, ['expert'], { model: await scriptedModel(reply), heard });
    expect(withheld.text).toMatch(/withheld|no usable reply/);
    expect(withheld.calls[0].calls).toHaveLength(2);
    expect(heard).toEqual([expect.stringContaining(why), expect.stringContaining(why)]);
  }

  await expect(tell(out, ['novice'], { model: await scriptedModel({ fail: 400 }) })).rejects.toThrow(
    'could not answer',
  );
  const dear = await scriptedModel('Fine.');
  const overspent = tell(out, ['novice', 'expert'], { model: dear, runCost: { spent: 0, limit: 1e-6 } });
  await expect(overspent).rejects.toMatchObject({ type: 'run-cost' });
  expect(dear.sent.calls).toBe(1);
});

test('an agent that acts only on what it is told goes on until the task is resolved', async () => {
  const model = await scriptedModel('Nothing to add.', 'Nothing to add.', 'Make the last file.');
  const obey = `told() { grep -q "$1" "$PAWL_PROMPT"; }
    told 'no such type' && rm broken
    told 'last file' && touch vault.1
    touch note $(sed -n 's/.*wanted \\([^,]*\\),.*/\\1/p' "$PAWL_PROMPT" | grep -v vault)`;
  const script = agent('touch broken; claim base cart idle unclaimable vault', obey, obey, obey, obey);
  const tiers = ['--feedback', 'compile,tests,expert', '--feedback-model', 'claude-sonnet-4-5'];
  const { out } = await run(shop(), [...FLAGS, '--rounds', '6', ...tiers, ...script], { env: model.env });

  const trace = traceOf(out);
  expect(trace.filter(({ type }) => type === 'round-started')).toHaveLength(4);
  expect(JSON.stringify(trace.filter(({ type }) => /^(ended|stopped)$/.test(type)))).toContain('"resolved"');
  expect(trace.flatMap(({ type, calls }) => (type === 'grader-calls' ? calls : []))).toHaveLength(3);
  for (const round of [2, 3]) expect(roundFile(out, round, 'prompt.md') + asked(model, round - 2)).not.toMatch(SECRETS);
});

test("a blind run's prompts are the same whatever the hidden tests say", async () => {
  const play = (check) =>
    run(makeTask({ a: [], b: ['a'] }, {}, { 'hidden/check.sh': check }), [
      ...[...FLAGS, '--rounds', '2'],
      ...agent('build a; claim a', 'claim b'),
    ]);
  const crash = 'echo "cannot load $PWD/$1"; echo "b is next"; echo "3 deselected"; exit 1';
  const [passing, failing] = await Promise.all([play('echo 1..1; echo ok 1 - one'), play(crash)]);
  expect([passing.trial.units.a.state, failing.trial.units.a.state]).toEqual(['done', 'ready']);
  for (const round of [1, 2])
    expect(roundFile(failing.out, round, 'prompt.md')).toBe(roundFile(passing.out, round, 'prompt.md'));

  // There was something to tell.
  const { text } = await tell(failing.out, ['tests']);
  expect(text).toContain('    cannot load a');
  expect(text).not.toMatch(/is next|deselected/);
});
