import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTrace, resume, scoreRun } from '../dist/index.js';
import { inRepository, LOCAL, pawl } from './pawl.js';
import { COMMANDS, HERE } from './release-commands.js';
import { scratch } from './scratch.js';

// scripts/record-release.js made these folders. Never make one again: users have folders just like it.
describe.for(readdirSync(inRepository('e2e/releases')))('the folders of release %s', (version) => {
  const original = inRepository(`e2e/releases/${version}`);
  const text = (path: string, folder = original) => readFileSync(join(folder, path), 'utf8');
  const lines = (path: string, folder = original) =>
    text(path, folder)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const stored = JSON.parse(text('run/result.json'));

  function copy() {
    const cwd = scratch();
    cpSync(original, cwd, { recursive: true });
    return cwd;
  }

  async function answer(args: string[], cwd: string) {
    const { stdout } = await pawl([...args, '--json'], { cwd });
    return JSON.parse(stdout.replaceAll(cwd, HERE));
  }

  // A later release may add fields, which `toMatchObject` allows.
  test('get the answers that they got then', async () => {
    const cwd = copy();
    for (const [name, args] of Object.entries(COMMANDS))
      expect(await answer(args, cwd), name).toMatchObject(JSON.parse(text(`answers/${name}.json`)));
    expect(lines('chats.jsonl', cwd)).toMatchObject(lines('answers/chats.jsonl'));
    expect(readdirSync(join(cwd, 'files'))).toEqual(expect.arrayContaining(['README', 'a.one', 'a.two']));
  });

  test('are read by the library', async () => {
    const run = join(copy(), 'run');
    expect(await scoreRun(run)).toMatchObject(stored);
    expect(await resume(run)).toMatchObject({ result: stored, paused: null });
    expect(await readTrace(run, { task: 'pair' })).toMatchObject(lines('run/trials/pair/1/trace.jsonl'));
  });

  test('regrade to the same scores', async () => {
    const { summary, trials } = await answer(['regrade', 'run', 'pair', ...LOCAL, '--out', 'again'], copy());
    expect(summary).toMatchObject(stored.summary);
    expect(trials).toMatchObject(stored.trials);
  });

  test('are reported, and served on every route', async () => {
    const cwd = copy();
    expect(await answer(['report', 'run', 'audit'], cwd)).toMatchObject({ report: `${HERE}/report.html` });

    const url = String((await once(pawl(['view', 'run', 'audit'], { cwd }).stdout, 'data'))[0]).trim();
    const get = async (route: string) => {
      const response = await fetch(new URL(route, url));
      expect(response.status, route).toBe(200);
      return response.text();
    };
    const data = async (query: string) => JSON.parse(await get(`/data?${query}`));
    const log = stored.trials[0].regressions[0].log;

    expect(await get('/')).toMatch(/^<!doctype html>/i);
    expect(await get('/version')).not.toBe('');
    expect(await get(`/file?run=run&path=${log}`)).toBe(text(`run/${log}`));
    expect(await data('part=index')).toMatchObject({ runs: [{ trials: ['pair/1'] }, { kind: 'audit' }] });
    expect(await data('part=run&run=run')).toMatchObject({ summary: stored.summary });
    expect(await get('/data?part=audit&run=audit')).toContain('Repair two, and break one');
    for (const part of ['comparison', 'trial', 'regressions', 'plan', 'transcript'])
      await data(`part=${part}&run=run&trial=pair/1`);
  });
});
