import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROTOCOLS } from './model/scripted.js';
import { modelServer } from './model/server.js';
import { LOCAL, makeTask, pawl, roundFile, run } from './pawl.js';
import { scratch } from './scratch.js';

const [HELPFUL, HARMFUL] = ['Sums are in `sum.js`.', 'Never read `sum.js`.'];

/** Its first reply is junk, its first diagnosis helps, and its second harms. */
function tutor() {
  const advice = [HELPFUL, HARMFUL];
  let written = 0;
  const reply = (prompt: string) => {
    if (prompt.includes('Write 1 probes'))
      return written++ ? { probes: [{ report: `Bug ${written}`, files: ['sum.js'], behaviours: ['Finds it.'] }] } : {};
    if (prompt.includes('<probe>'))
      return { diagnosis: 'Lost.', edits: [{ section: 'Notes', action: 'add', content: advice.shift() }] };
    const grade = /<answer>\n"(\w+)"/.exec(prompt)?.[1];
    if (grade) return { grades: [{ grade, reason: 'As it says.' }] };
    return prompt.includes(HARMFUL) ? 'missing' : prompt.includes(HELPFUL) ? 'strong' : 'partial';
  };
  return modelServer(PROTOCOLS, ({ prompt }) => ({ say: JSON.stringify(reply(prompt)) }));
}

test('tuning pauses at its cost limit, resumes, rolls a worse version back, and guides a run', async () => {
  const model = await tutor();
  const repository = scratch({ 'sum.js': 'export const sum = 1;', '.gitignore': 'own.js', 'own.js': 'PRIVATE' });
  execFileSync('git', ['init', '-q', repository]);
  // Each call costs a little over $1.
  const folder = scratch({ 'prices.yaml': 'local-model: { input: 1000, output: 0 }' });
  const [out, file] = [join(folder, 'run'), join(folder, 'GUIDANCE.md')];
  const options = { env: model.env, cwd: folder };

  const flags = '--model local-model --iterations 2 --probes 1 --prices prices.yaml --max-run-cost 3'.split(' ');
  const paused = await pawl(['tune', repository, ...flags, '--out', out, '--write', file], options);
  expect(paused.stderr).toContain('paused at --max-run-cost');
  expect([model.sent.calls, existsSync(file)]).toEqual([3, false]);

  const resumed = await pawl(['resume', out, '--max-run-cost', '99', '--json'], options);
  expect(resumed.exitCode, resumed.stderr).toBe(0);
  const result = JSON.parse(resumed.stdout);
  expect(result).toMatchObject({ stop: 'iterations', version: 1, unusable: [] });
  expect(result.versions.slice(1)).toMatchObject([
    { verdict: 'kept', score: 1, parentScore: 0.5 },
    { verdict: 'worse', score: 0, parentScore: 1 },
  ]);
  // The junk, then iterations of 4 and 6 calls, and 5 to judge the last version.
  expect([model.sent.calls, result.usage.steps]).toEqual([16, 16]);
  expect(JSON.stringify(model.requests)).not.toContain('PRIVATE');
  expect(readFileSync(file, 'utf8')).toBe(result.guidance);
  expect(readFileSync(join(out, 'versions/2.md'), 'utf8')).toContain(HARMFUL);

  const printsPrompt = ['--agent-cmd', 'cat "$PAWL_PROMPT"'];
  const [scored, guided] = await Promise.all([
    pawl(['score', out, '--json']),
    run(makeTask({ a: [] }), [...printsPrompt, ...LOCAL, '--rounds', '2', '--guidance', file]),
  ]);
  expect(JSON.parse(scored.stdout)).toEqual(result);
  for (const round of [1, 2]) expect(roundFile(guided.out, round)).toContain(result.guidance.trim());
});
