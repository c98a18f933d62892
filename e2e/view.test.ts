import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { needsChromium, openPage, view } from './browser.js';
import { agent, LOCAL, makeTask, pawl } from './pawl.js';
import { scratch } from './scratch.js';

async function ask(url: string, path: string, host?: string) {
  const [response] = await once(get(url, { path, headers: host ? { host } : {} }), 'response');
  return [response.statusCode, await text(response)];
}

test('view follows a run as it goes, loads a long log on demand, and serves nothing else', async (context) => {
  needsChromium(context);
  const [cwd, gate] = [scratch({ 'secret.txt': 'secret' }), join(scratch(), 'gate')];
  const { server, url } = await view(cwd);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await openPage(url);
  await page.getByText('There is no run in runs/ yet').waitFor();

  const long = `yes filler | head -n 300000; echo the middle; yes filler | head -n 300000`;
  const moves = agent(`build a; claim a; commit; until [ -e ${gate} ]; do sleep 0.05; done; build b; claim b; ${long}`);
  const running = pawl(
    ['run', makeTask({ a: [], b: ['a'] }), ...moves, ...LOCAL, '--out', 'runs/live', '--env', 'TOKEN=secret'],
    { cwd },
  );
  await page.getByText('It is running, in round 1').waitFor();
  writeFileSync(gate, '');
  await page
    .getByText(/^(✓ )?resolved$/)
    .first()
    .waitFor();
  expect((await running).stderr).toContain('Report: runs/live/report.html');

  await page.goto(`${url}#tab=transcript`);
  await page
    .getByRole('button', { name: 'Load all of it' })
    .or(page.getByRole('link', { name: 'Open all of it' }))
    .first()
    .waitFor();
  const file = (path: string) => ask(url, `/file?${new URLSearchParams({ run: 'live', path })}`);
  expect(await file('trials/task/1/rounds/1/agent.log')).toEqual([200, expect.stringContaining('the middle')]);

  mkdirSync(join(cwd, 'runs/live/trials/task/1/links'));
  symlinkSync(join(cwd, 'secret.txt'), join(cwd, 'runs/live/trials/task/1/links/file'));
  symlinkSync(cwd, join(cwd, 'runs/live/trials/task/1/links/folder'));
  const outside = [
    'run.json',
    'trials/../../../secret.txt',
    join(cwd, 'secret.txt'),
    'trials/task/1/links/file',
    'trials/task/1/links/folder/secret.txt',
  ];
  for (const path of outside) expect((await file(path))[0], path).toBe(404);
  expect((await ask(url, '/data?part=trial&run=live&trial=../..'))[0]).toBe(404);
  expect((await ask(url, '/data?part=index', 'rebound.example.com'))[0]).toBe(403);

  server.kill();
  await page.getByText('pawl view has stopped').waitFor();
});
