import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inRepository, LOCAL, pawl, run } from './pawl.js';
import { scratch } from './scratch.js';

const RELEASES = '1.1.1 1.1.2 1.1.3 1.2.0 1.2.1 1.2.2 1.2.3 1.2.4 1.2.5 1.2.6 1.2.7 1.2.8'.split(' ');

test('a task mined from the real releases of minimist is sound, and oracle resolves it', async () => {
  const [history, task] = [join(scratch(), 'minimist'), join(scratch(), 'task')];
  execFileSync('sh', [inRepository('../shared/tasks/make-history'), history, 'minimist', ...RELEASES], {
    env: { ...process.env, npm_config_prefer_offline: 'true' },
  });
  // One script loads the files, since tape's own command takes several times as long to start.
  const command = `NODE_PATH=${inRepository('node_modules')} node -e 'for (const name of fs.readdirSync("test")) require("./test/" + name)'`;

  const mined = await pawl(['mine', history, '--test', command, '--setup', 'none', '--out', task, '--json', ...LOCAL]);
  expect(mined.exitCode, mined.stderr).toBe(0);
  const { units, layers, pooledFiles } = JSON.parse(mined.stdout);
  expect(units.length).toBeGreaterThanOrEqual(6);
  expect(layers).toBeLessThan(units.length);
  expect(pooledFiles).toContain('package.json');
  expect(readFileSync(join(task, 'pawl.yaml'), 'utf8')).not.toMatch(/minimist.1/);

  const [checked, { trial }] = await Promise.all([
    pawl(['check', task, '--json', '--repeat', '1', ...LOCAL]),
    run(task, ['--agent', 'oracle', '--recheck', '0', ...LOCAL]),
  ]);
  expect(JSON.parse(checked.stdout)).toMatchObject({ faults: [], errors: [] });
  expect(trial.outcome).toBe('resolved');
});
